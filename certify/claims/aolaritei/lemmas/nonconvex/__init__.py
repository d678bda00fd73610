"""Proposition 5 and its lemmas: the MLE is optimal for p < 1."""
