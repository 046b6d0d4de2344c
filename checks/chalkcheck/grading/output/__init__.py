"""What grading writes and keeps: points, tables, pages, stored results and the Gradescope autograder."""
