"""Whole-process timings, beside a plain statsmodels script."""
