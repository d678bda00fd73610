"""Risks of estimators and minimax risks, each as an interval that contains it."""
