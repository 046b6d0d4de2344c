"""The problem sheet: its problems, their goals, and its rules for students."""
