"""The tables, listings and plots that a variant shows."""
