"""Derivatives, convexity and growth."""
