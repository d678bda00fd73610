"""Runs independent tasks on processes or a Dask cluster, and resumes them."""
