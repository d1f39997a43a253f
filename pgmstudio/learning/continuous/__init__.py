"""Gaussian nodes, their logistic children and mixtures from data."""
