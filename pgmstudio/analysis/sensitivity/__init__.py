"""How much answers depend on the numbers in the tables."""
