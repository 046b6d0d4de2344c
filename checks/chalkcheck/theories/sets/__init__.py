"""Sets, and their sizes."""
