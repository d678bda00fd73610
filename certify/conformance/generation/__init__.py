"""Generates the cases of a spec: a corpus of short ones, and a covering design."""
