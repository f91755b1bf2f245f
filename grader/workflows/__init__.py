"""Whole jobs, each put together from the layers below."""
