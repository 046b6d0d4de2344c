"""Integrals, limits and series."""
