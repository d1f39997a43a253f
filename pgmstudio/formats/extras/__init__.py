"""What travels beside the standard part of a format: our own properties, and those of other programs."""
