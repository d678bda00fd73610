"""Explains a failure: confirms it, finds its cause by experiment, and formats a counterexample."""
