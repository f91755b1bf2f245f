"""Randomized linear-regression homework, graded fairly."""
