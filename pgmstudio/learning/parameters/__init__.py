"""Tables from data: counting, priors, EM, and how far to trust the result."""
