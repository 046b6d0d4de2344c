"""The searches for a proof or a counterexample of one reading, and what a proof may be granted."""
