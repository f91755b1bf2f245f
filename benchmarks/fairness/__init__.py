"""Simulated students, graded by the ordinary code, to measure how fair the marks are.

The students see only their handout and share no code or formula with the solver, so the two can disagree.
"""
