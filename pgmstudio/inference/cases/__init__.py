"""Many cases at once: answering them, and drawing them."""
