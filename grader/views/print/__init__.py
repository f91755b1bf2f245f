"""Sheets and keys for paper."""
