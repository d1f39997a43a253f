"""Answers in the form in which they are drawn."""
