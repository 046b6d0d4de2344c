"""From a student's work on a problem to its outcome."""
