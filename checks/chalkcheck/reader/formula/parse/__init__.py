"""Tokens to statements and syntax trees, without regard to what is declared."""
