"""Who handed in which files, and which part of each answers which problem."""
