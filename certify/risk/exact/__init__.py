"""Risks without sampling: closed forms, integrals and proved upper bounds."""
