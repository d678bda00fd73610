"""Reduces a failing case to one that a person can read."""
