"""What bears on a step: the facts in scope, the earlier steps, the cited lemmas and what its symbols mean."""
