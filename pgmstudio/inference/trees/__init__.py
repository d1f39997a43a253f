"""Junction trees: how one is planned, and all that is worked out on it."""
