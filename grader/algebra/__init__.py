"""Proofs of a book's formulas, and the check of a formula that a student types."""
