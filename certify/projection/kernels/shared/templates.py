"""Builds both kernels of a set from a helper that projects one vector, or one tile."""

import math
from collections.abc import Callable
from types import FunctionType
from typing import Any, NamedTuple

import numpy as np

from certify.arguments import Array
from certify.projection.kernels.shared.constants import NO_VECTOR, UNSOLVED_MARK
from certify.projection.kernels.shared.rows import INSIDE_INFO, write_solver_info
from certify.projection.kernels.shared.tiles import (
    MAX_TILE_SIZE,
    compute_span,
    pack_runs,
    pack_tile,
    unpack_tile,
)
from certify.projection.kernels.solver_info import COLUMN_COUNT
from certify.simd.arrays import allocate_on_stack, as_readonly, replace_unless_none, view_as_matrix
from certify.simd.compiling import helper, kernel
from certify.simd.elementary import where
from certify.simd.lanes import Real
from certify.simd.memory import (
    WIDE,
    any_lane,
    load_wide,
    load_wide_filled,
    load_wide_unchecked,
    store,
    store_unchecked,
)

# The status of each vector of a tile. These are floats, so that lanes can hold them.
STATUS_UNSOLVED = 0.0
STATUS_INSIDE = 1.0
STATUS_SOLVED = 2.0

# Placeholders: `_instantiate_template` gives each kernel its own values of these globals.
project: Any = None
project_rows: Any = None
prepare: Any = None
PADDING = 0.0
SLOTS = 0
SPARE = 0
PRECISION = np.float64

# Offsets in the buffer through which lanes are read or written one at a time, and its size.
_RADIUS, _STATUS, _MULTIPLIER, _LOG_MULTIPLIER, _BUFFER_SIZE = range(0, 5 * WIDE, WIDE)


class Kernels(NamedTuple):
    """The two entry points of a solver; `rows` describes their signatures."""

    project_vector: Callable[..., bool]
    project_rows: Callable[..., bool]


class TileResult(NamedTuple):
    """What a tile solver returns, in the lanes of each vector."""

    status: Real
    multiplier: Real  # λ, or NO_MULTIPLIER to have it computed from its logarithm.
    log_multiplier: Real


def _project_single_vector(y: Array, p: float, radius: float, x: Array) -> Any:
    """Template of `project_vector`: call the bound `project` with an empty `solver_info`."""
    no_solver_info = view_as_matrix(allocate_on_stack(1, p), 0, COLUMN_COUNT)
    return project(y, None, radius, x, no_solver_info, 0)


def _project_each_row(
    y: Array, p: float, radii: Array, x: Array, solver_info: Array, weights: Array | None
) -> bool:
    """Template of `project_rows`: call the bound `project` on each row; True if y is finite."""
    is_finite = True
    for row in range(len(y)):
        is_finite &= project(y[row], weights, radii[row], x[row], solver_info, row)
    return is_finite


def _project_single_tile(y: Array, p: float, radius: float, x: Array) -> Any:
    """Template of `project_vector`: call the bound `project_rows` on `y` as a batch of one."""
    radii = allocate_on_stack(1, radius)
    radii[0] = radius
    y_rows = as_readonly(view_as_matrix(y, 1, len(y)))
    x_rows = view_as_matrix(x, 1, len(y))
    no_solver_info = view_as_matrix(radii, 0, COLUMN_COUNT)
    work = np.empty(SLOTS * max(len(y) + WIDE, MAX_TILE_SIZE) + SPARE, PRECISION) if SLOTS else None
    return project_rows(y_rows, p, radii, x_rows, no_solver_info, None, work)


def _project_each_tile(
    y: Array,
    p: float,
    radii: Array,
    x: Array,
    solver_info: Array,
    weights: Array | None,
    work: Array | None,
) -> bool:
    """Template of `project_rows`: pack rows of `y` into tiles, call `project`, unpack into `x`.

    Returns:
        Whether every row was solved. Each other row has UNSOLVED_MARK in x[row, 0].
    """
    row_count, d = y.shape
    span = compute_span(d)
    tile_size = (d + span - 1) // span * WIDE
    rows_per_tile = WIDE // span
    all_solved = True
    buffer = allocate_on_stack(_BUFFER_SIZE, radii)
    constants = prepare(p, d)
    packed = allocate_on_stack(MAX_TILE_SIZE, x)[:tile_size]
    target = allocate_on_stack(MAX_TILE_SIZE, x)[:tile_size]
    source = as_readonly(packed)
    tile_weights = weights
    if weights is not None and rows_per_tile > 1:
        tile_weights = replace_unless_none(
            weights, allocate_on_stack(MAX_TILE_SIZE, radii)[:tile_size]
        )
        pack_runs(weights, 0, 0, d, span, tile_weights, 1.0)

    for first_row in range(0, row_count, rows_per_tile):
        tile_row_count = min(rows_per_tile, row_count - first_row)
        radius = load_wide_filled(radii, first_row, NO_VECTOR)
        if span > 1:
            row = first_row - 1
            for lane in range(WIDE):
                row += not lane & (span - 1)  # A new vector starts at each multiple of `span`.
                buffer[_RADIUS + lane] = radii[row] if row < row_count else NO_VECTOR
            radius = load_wide_unchecked(buffer, _RADIUS)
        if rows_per_tile > 1:
            pack_tile(y, first_row, tile_row_count, span, packed, PADDING)
        else:
            source = y[first_row]
            target = x[first_row]

        status, multiplier, log_multiplier = project(
            source, tile_weights, target, work, constants, radius, span
        )

        inside = (status > STATUS_UNSOLVED) & (status < STATUS_SOLVED)
        for i in range(0, len(target) if any_lane(inside) else 0, WIDE):
            entries = load_wide(source, i)
            if rows_per_tile > 1:
                entries = where(inside, entries, load_wide(target, i))
            store(target, i, entries)
        if rows_per_tile > 1:
            unpack_tile(target, x, first_row, tile_row_count, span)
        if not (len(solver_info) or any_lane((radius >= 0.0) & (status < STATUS_INSIDE))):
            continue

        store_unchecked(buffer, _STATUS, status)
        store_unchecked(buffer, _MULTIPLIER, multiplier)
        store_unchecked(buffer, _LOG_MULTIPLIER, log_multiplier)
        for row in range(first_row, first_row + tile_row_count):
            lane = (row - first_row) * span
            if buffer[_STATUS + lane] == STATUS_INSIDE:
                write_solver_info(solver_info, row, *INSIDE_INFO)
            elif buffer[_STATUS + lane] == STATUS_SOLVED:
                value = buffer[_MULTIPLIER + lane]
                log_value = buffer[_LOG_MULTIPLIER + lane]
                if len(solver_info) and math.isnan(value):
                    value = math.exp(log_value)
                write_solver_info(solver_info, row, False, value, log_value, 0.0)
            else:
                all_solved = False
                if d:
                    x[row, 0] = UNSOLVED_MARK
    return all_solved


@helper
def _pass_p_through(p: object, d: int) -> object:
    """Return `p` unchanged: the default `prepare` of `make_tile_kernels`."""
    return p


def make_vector_kernels(project: Callable[..., bool]) -> Kernels:
    """Build both kernels from a helper that projects one vector.

    Args:
        project: Takes (y, weights, radius, x, solver_info, row), and returns whether y is finite.

    Returns:
        The kernels for one vector and for a batch.
    """
    return Kernels(
        _instantiate_template(_project_single_vector, project),
        _instantiate_template(_project_each_row, project),
    )


def make_tile_kernels(
    project: Callable[..., TileResult],
    prepare: Callable[..., object] = _pass_p_through,
    *,
    work_slots: int = 0,
    work_spare: int = 0,
    work_dtype: type = np.float64,
    padding: float = 0.0,
) -> Kernels:
    """Build both kernels from a helper that projects one tile.

    Args:
        project: Takes (y, weights, x, work, constants, radius, span). A lane without a vector has
            the radius NO_VECTOR.
        prepare: Computes `constants` from p and d.
        work_slots: The numbers in `work` for each entry of the tile. With 0, `work` is None.
        work_spare: The additional numbers at the end of `work`.
        work_dtype: The type of those numbers.
        padding: The value of the tile's unused entries.

    Returns:
        The kernels for one vector and for a batch. They put UNSOLVED_MARK in x[row, 0] of each
        unsolved row, and return whether there is none.
    """
    project_tiles = _instantiate_template(
        _project_each_tile, project, prepare=prepare, PADDING=padding
    )

    def project_rows(y: Array, *arguments: object) -> bool:
        """Allocate `work` for the rows of `y`, and call the compiled kernel."""
        # NumPy asks for huge pages, and numba does not.
        work_size = work_slots * max(y.shape[1] + WIDE, MAX_TILE_SIZE) + work_spare
        return project_tiles(y, *arguments, np.empty(work_size, work_dtype) if work_slots else None)

    project_vector = _instantiate_template(
        _project_single_tile,
        project,
        project_rows=project_tiles,
        SLOTS=work_slots,
        SPARE=work_spare,
        PRECISION=work_dtype,
    )
    return Kernels(project_vector, project_rows)


def _instantiate_template(
    template: Callable[..., object], project: Callable[..., object], **bindings: object
) -> Callable[..., bool]:
    """Compile a copy of `template` whose globals include `project` and `bindings`."""
    # numba never finds a closure over a compiled function in its cache, so bind globals instead.
    scope = globals() | bindings | {"project": project, "__name__": project.__module__}
    function = FunctionType(template.__code__, scope, project.__name__ + template.__name__)
    compiled: Callable[..., bool] = kernel(function, allocates=bool(scope["SLOTS"]))
    return compiled
