"""All that a model file holds, as records, and their conversion to and from a model."""
