"""The kinds of undeclared symbols: what their use suggests, what to try next, and what is kept."""
