"""What a model says about one case, and why."""
