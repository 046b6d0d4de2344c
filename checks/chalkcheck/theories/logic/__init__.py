"""Connectives, quantifiers, equality, pairs and induction."""
