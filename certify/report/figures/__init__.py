"""The report's figures. Import this before matplotlib."""

import os
import sys
from contextlib import suppress

# Jupyter passes its MPLBACKEND on to subprocesses, and matplotlib will not load if that backend is
# not installed. Our figures need none; the caller's later figures get it if it exists.
if "matplotlib" not in sys.modules and (_backend := os.environ.pop("MPLBACKEND", None)):
    try:
        import matplotlib
    finally:
        os.environ["MPLBACKEND"] = _backend
    with suppress(ValueError):
        matplotlib.rcParams["backend"] = _backend
