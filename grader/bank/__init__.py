"""Exercises, scenarios, and the drawing of fair variants."""
