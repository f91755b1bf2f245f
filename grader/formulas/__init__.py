"""The formula book, and the one grammar that reads it and typed formulas."""
