"""What a model that changes over time makes of a sequence of steps."""
