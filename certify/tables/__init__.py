"""Reads users' files of vectors."""
