"""Gates and logits from data."""
