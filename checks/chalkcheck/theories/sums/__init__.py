"""Finite sums and products, and extrema."""
