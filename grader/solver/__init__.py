"""Exact keys, and the range that honest work can reach around them."""

from grader.solver.solution import Solution, solve, solve_model

__all__ = ["Solution", "solve", "solve_model"]
