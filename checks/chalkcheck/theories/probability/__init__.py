"""Distributions, expectations and independence."""
