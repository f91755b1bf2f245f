"""Worked solutions, for feedback, answer keys, practice and `grader solve`."""
