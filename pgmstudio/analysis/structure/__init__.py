"""The graphs behind inference, and what they and each method cost."""
