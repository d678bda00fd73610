"""Pick the radius of an l_1.2 ball from the data, by Stein's unbiased risk estimate (SURE)."""

import numpy as np

import certify

D = 5000
SIGMA = 1.0
P = 1.2

theta = 100 / np.arange(1, D + 1) ** 0.8
y = theta + SIGMA * np.random.default_rng(0).standard_normal(D)

radii = np.linalg.norm(y, P) * np.linspace(0.05, 1, 40)
solution = certify.solve(np.tile(y, (len(radii), 1)), P, radii)
sure = ((solution.x - y) ** 2).sum(axis=1) + SIGMA**2 * (2 * solution.divergence - D)
losses = ((solution.x - theta) ** 2).sum(axis=1)  # Known here only because theta is.

best_index = sure.argmin()
print(f"SURE picks radius {radii[best_index]:.0f}, with squared error {losses[best_index]:.0f}")
print(f"the best radius gives {losses.min():.0f}, and y itself {losses[-1]:.0f}")
