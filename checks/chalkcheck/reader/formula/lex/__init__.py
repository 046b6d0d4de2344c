"""LaTeX to tokens, each in its one spelling."""
