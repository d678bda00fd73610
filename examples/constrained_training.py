"""Train a linear model whose weights lie in an l_1.5 ball, by projecting in its forward pass.

There are more features than examples, so an unconstrained model overfits. Needs PyTorch.
"""

import torch

import certify

FEATURE_COUNT = 200
EXAMPLE_COUNT = 100
RADIUS = 3.0

torch.manual_seed(0)
true_weights = 2.0 / torch.arange(1, FEATURE_COUNT + 1)
inputs = torch.randn(EXAMPLE_COUNT, FEATURE_COUNT)
targets = inputs @ true_weights + torch.randn(EXAMPLE_COUNT)


def train_model(radius: float) -> torch.Tensor:
    """Return the weights fitted by SGD within the l_1.5 ball of `radius`."""
    unconstrained_weights = torch.zeros(FEATURE_COUNT, requires_grad=True)
    optimiser = torch.optim.SGD([unconstrained_weights], lr=0.05, momentum=0.9)
    for _ in range(300):
        weights = certify.project(
            unconstrained_weights, 1.5, radius
        )  # The gradient passes through it.
        loss = (inputs @ weights - targets).square().mean()
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
    return certify.project(unconstrained_weights.detach(), 1.5, radius, feasible=True)


results = {radius: train_model(radius) for radius in (RADIUS, torch.inf)}
for radius, weights in results.items():
    error = (weights - true_weights).square().sum()
    print(f"radius {radius}: l_1.5 norm {weights.norm(1.5):.3f}, squared error {error:.3f}")
