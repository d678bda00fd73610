"""Certification of released libraries. `python -m peers` writes one page that compares them."""
