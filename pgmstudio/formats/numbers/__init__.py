"""From the numbers in a file to tables, normal distributions and intervals."""
