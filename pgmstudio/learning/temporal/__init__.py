"""A temporal model's numbers from sequences."""
