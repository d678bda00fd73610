"""The other sets, and gradients, against released libraries and against LAPACK."""

from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from itertools import product
from types import ModuleType

import numpy as np
from scipy.optimize import isotonic_regression

import certify
from benchmarks.table import Row, make_limit_row
from benchmarks.timing import Array, time_calls
from certify.sets import parse_set

SHAPES = (1, 10**6), (256, 3072), (10**4, 100), (10**5, 10)
_MATRIX_SHAPES = (1, 300, 300), (1, 2000, 50), (100, 30, 30), (5000, 3, 3)
_SIMPLEX = parse_set("simplex")

_MAX_FULL_SORT = 100  # Up to this length, entmax is also timed with a full sort.

Calls = list[Callable[[], object]]


def _draw_normals(*shape: int) -> Array:
    """Return seeded standard normals of this `shape`."""
    return np.random.default_rng(2027).standard_normal(shape)


def _compare_calls(
    case: str,
    make_calls: Callable[[Array], Calls],
    limit: float | None,
    packages: str = "",
    shapes: tuple[tuple[int, ...], ...] = SHAPES,
) -> Row:
    """Time the first call against the fastest of the others, at each shape.

    Args:
        case: The row's label.
        make_calls: Takes y, and returns our call followed by the ones to compare it with.
        limit: The target for the ratio of the times, or None.
        packages: The packages that the calls need, separated by spaces.
        shapes: The shapes of y.

    Returns:
        The row, which is marked as not run if a package is missing.
    """
    if not all(map(find_spec, packages.split())):
        return Row(case, "needs the `bench` extra", f"≤ {limit:g}")
    ratios = {}
    for shape in shapes:
        our_seconds, *other_seconds = time_calls(
            *make_calls(_draw_normals(*shape)), rounds=3, warm_up=True
        )
        ratios[" × ".join(map(str, shape))] = our_seconds / min(other_seconds)
    return make_limit_row(case, ratios, limit, "of their time" if limit else "times its time")


def _import_torch() -> ModuleType:
    """Import PyTorch, and limit it to one thread."""
    torch = import_module("torch")
    torch.set_num_threads(1)
    return torch


def _list_sparsemax_variants(d: int) -> list[Callable[..., object]]:
    """Return entmax's sparsemax for length `d` with each k: how many entries it sorts initially."""
    sparsemax = import_module("entmax").sparsemax
    variants: list[Callable[..., object]] = [
        partial(sparsemax, k=k) for k in (4, 8, 16, 32) if k < d
    ]
    if d <= _MAX_FULL_SORT:
        variants.append(sparsemax)
    return variants


def _make_simplex_calls(y: Array) -> Calls:
    """Return calls that project `y` onto the simplex: ours, POT's and entmax's."""
    tensor = _import_torch().from_numpy(y)
    pot = import_module("ot.utils").proj_simplex
    others = [partial(sparsemax, tensor) for sparsemax in _list_sparsemax_variants(y.shape[1])]
    return [partial(_SIMPLEX.project, y), partial(pot, y.T), *others]


def _make_weighted_calls(y: Array) -> Calls:
    """Return calls that project `y` onto a weighted l_1 ball: ours and spgl1's."""
    weights = np.exp(_draw_normals(y.shape[1])[::-1] / 2)
    spgl1 = import_module("spgl1").oneprojector
    return [
        partial(certify.project, y, 1, weights=weights),
        lambda: [spgl1(row, weights, 1.0) for row in y],
    ]


def _make_group_calls(y: Array) -> Calls:
    """Return calls that project `y` onto the l_{1,2} ball: ours and spgl1's."""
    spgl1 = import_module("spgl1.spgl1")._norm_l12_project
    return [partial(parse_set("group:p=1").project, y), partial(spgl1, y.shape[1], y.ravel(), 1, 1)]


def _make_capped_calls(y: Array) -> Calls:
    """Return calls that project `y` onto the simplex, with caps and without."""
    cap = min(0.5, 6 / y.shape[1])
    return [partial(_SIMPLEX.replace(cap=cap).project, y), partial(_SIMPLEX.project, y)]


def _make_monotone_calls(y: Array) -> Calls:
    """Return calls for the isotonic regression of each row of `y`: ours and SciPy's."""
    return [partial(parse_set("monotone").project, y), lambda: list(map(isotonic_regression, y))]


def _make_schatten_calls(p: float, y: Array) -> Calls:
    """Return our projection of `y` onto a Schatten `p` ball, and a bare SVD with its product."""

    def decompose_and_rebuild() -> object:
        """Return U·diag(s)·Vᵀ from the SVD of y."""
        left, values, right = np.linalg.svd(y, full_matrices=False)
        return (left * values[:, None]) @ right

    return [partial(parse_set(f"schatten:p={p}").project, y), decompose_and_rebuild]


def _make_semidefinite_calls(y: Array) -> Calls:
    """Return our projection of y + yᵀ onto the PSD cone, and a bare `eigh` with its product."""

    def decompose_and_rebuild() -> object:
        """Return V·diag(w)·Vᵀ from the eigendecomposition of y."""
        values, vectors = np.linalg.eigh(y)
        return (vectors * values[:, None]) @ vectors.mT

    y = y + y.mT
    return [partial(parse_set("psd").project, y), decompose_and_rebuild]


def benchmark_sets() -> Iterator[Row]:
    """Time each set on Gaussian y, with a radius or total of 1."""
    yield _compare_calls(
        "Simplex, against POT and entmax at its best k", _make_simplex_calls, 0.5, "ot entmax"
    )
    yield _compare_calls("Weighted l_1 ball, against spgl1", _make_weighted_calls, 0.5, "spgl1")
    yield _compare_calls("Group ball, p = 1, against spgl1", _make_group_calls, 0.5, "spgl1")
    yield _compare_calls("Monotone cone, against SciPy", _make_monotone_calls, 0.5)
    yield _compare_calls("Simplex with caps, against the simplex without", _make_capped_calls, None)
    for p in (1, 1.5):
        case = f"Schatten ball, p = {p}, against an SVD and a product"
        yield _compare_calls(case, partial(_make_schatten_calls, p), 1.2, shapes=_MATRIX_SHAPES)
    case = "Semidefinite cone, against eigh and a product"
    square = tuple((count, m, n) for count, m, n in _MATRIX_SHAPES if m == n)
    yield _compare_calls(case, _make_semidefinite_calls, 1.2, shapes=square)


def _make_torch_gradient_calls(y: Array) -> Calls:
    """Return forward-and-backward PyTorch calls for the simplex at `y`: ours and entmax's."""
    torch = _import_torch()
    leaf = torch.tensor(y, requires_grad=True)
    v = torch.tensor(y[::-1, ::-1].copy())

    def compute_vjp(project: Callable[..., object]) -> object:
        """Return the product of v with the Jacobian of `project` at y, by autograd."""
        return torch.autograd.grad(project(leaf), leaf, v)

    others = [partial(compute_vjp, variant) for variant in _list_sparsemax_variants(y.shape[1])]
    return [partial(compute_vjp, _SIMPLEX.project), *others]


def _make_jax_calls(name: str, optax_name: str, has_gradient: bool, y: Array) -> Calls:
    """Return compiled JAX calls at `y`: ours for the set `name`, and optax's `optax_name`."""
    jax = import_module("jax")
    optax = getattr(import_module("optax.projections"), optax_name)
    arguments = jax.numpy.asarray(y), jax.numpy.asarray(y[::-1, ::-1])

    def make_compiled_call(project: Callable[..., object]) -> Callable[[], object]:
        """Return a call that runs the compiled `project`, or its vector-Jacobian product."""

        def evaluate(y: object, v: object) -> object:
            """Return the product of `v` with the Jacobian of `project` at `y`, or else x."""
            x, vjp = jax.vjp(project, y)
            return vjp(v) if has_gradient else x

        compiled = jax.jit(evaluate)
        return lambda: jax.block_until_ready(compiled(*arguments))

    return [make_compiled_call(parse_set(name).project), make_compiled_call(jax.vmap(optax))]


def _make_backward_calls(name: str, y: Array) -> Calls:
    """Return a Jacobian product and a projection at `y`, for the set called `name`."""
    constraint_set = parse_set(name)
    return [
        partial(constraint_set.solve(y).jvp, y[::-1, ::-1].copy()),
        partial(constraint_set.project, y),
    ]


def benchmark_gradients() -> Iterator[Row]:
    """Time forward and backward passes. JAX runs in its default precision, float32."""
    case = "Simplex, forward and backward in PyTorch, against entmax at its best k"
    yield _compare_calls(case, _make_torch_gradient_calls, 0.5, "entmax")
    jax_cases = (
        ("Simplex", "simplex", "projection_simplex", 0.5),
        ("l_1 ball", "ball:p=1", "projection_l1_ball", 0.5),
        ("l_2 ball", "ball:p=2", "projection_l2_ball", 1),
    )
    for (title, name, optax_name, target), has_gradient in product(jax_cases, (False, True)):
        passes = "forward and backward" if has_gradient else "forward"
        make_calls = partial(_make_jax_calls, name, optax_name, has_gradient)
        yield _compare_calls(
            f"{title}, {passes} in JAX, against optax", make_calls, target, "optax"
        )
    vector_sets = "simplex", "ball:p=1", "ball:p=1.5", "ball:p=2", "group:p=1"
    for name, shapes in (*product(vector_sets, [SHAPES]), ("schatten:p=1", _MATRIX_SHAPES)):
        yield _compare_calls(
            f"Backward, against forward; {name}",
            partial(_make_backward_calls, name),
            1,
            shapes=shapes,
        )
