"""Documents about a consultation or a model."""
