"""The balls whose projection needs no iteration: p = 0, 2 and inf."""
