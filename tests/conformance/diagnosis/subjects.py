"""Defective subjects whose failures share features by coincidence."""

import numpy as np


def project_psd_by_eig(y):
    """Use the general eigensolver, whose vectors for a repeated eigenvalue are not orthogonal."""
    eigenvalues, vectors = np.linalg.eig((y + y.T) / 2)
    return (vectors * np.maximum(eigenvalues.real, 0) @ vectors.conj().T).real
