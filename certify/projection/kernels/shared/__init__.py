"""What the solvers share: constants, helpers for one row, tiles, and kernel templates."""
