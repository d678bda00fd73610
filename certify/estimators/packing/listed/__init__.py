"""Packings that are built point by point. They support any set, along at most four axes."""
