"""Predicting one node, and measuring how well a model does so."""
