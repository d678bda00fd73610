"""SPAMS takes the columns of a floating-point matrix in Fortran order."""

import numpy as np
from spams import sparseProject

from peers.adapters import Value


def project_l1_ball(y: Value, radius: Value) -> Value:
    column = np.array(y[:, None], np.float64, order="F")
    return sparseProject(column, thrs=radius, mode=1, pos=False, numThreads=1)[:, 0]
