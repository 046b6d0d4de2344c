"""Syntax trees to typed terms, a file for each kind of notation."""
