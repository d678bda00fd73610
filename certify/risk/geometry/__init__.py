"""Gaussian widths, and the axes of a weighted ball."""
