"""What a model says, and why: a package for each job."""
