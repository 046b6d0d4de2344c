"""Arithmetic, powers, exp and log."""
