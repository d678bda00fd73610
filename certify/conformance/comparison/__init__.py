"""Compares a subject's outputs with solutions, properties and the calling contract."""
