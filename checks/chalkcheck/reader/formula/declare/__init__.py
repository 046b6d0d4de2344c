"""Formulas that put new symbols into the scope."""
