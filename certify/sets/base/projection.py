"""A set's projection and prox: its operators, applied through the one call path."""

from enum import Enum, auto
from typing import ClassVar, overload

from certify.arguments import NumericArray
from certify.errors import InputError
from certify.projection.operators.base import VECTOR_NDIM, Batch, Operator, Result
from certify.projection.operators.call import Call
from certify.projection.operators.layout import Axis
from certify.projection.operators.solution import Solution, compute_solution
from certify.sets.base.parameters import SetParameters
from certify.tensors.protocol import ArrayOrTensor, JvpResult


class Default(Enum):
    """The type of `DEFAULT`, which marks an omitted option for which None is a valid value."""

    DEFAULT = auto()

    def __repr__(self) -> str:
        return self.name


DEFAULT = Default.DEFAULT


class SetProjection(SetParameters):
    """The members of `Set` that apply its operators. A subclass implements `_build_operator`."""

    has_prox: ClassVar[bool] = False  # Whether it is the ball of a norm, and so has a prox.

    operator: Operator

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "operator", self._build_operator())

    def _build_operator(self) -> Operator:
        """Construct the projection from the validated parameters."""
        raise NotImplementedError

    def _build_prox_operator(self) -> Operator:
        """Construct the prox of the norm whose ball this is, or raise InputError."""
        raise InputError(f"a {self.kind} is not the ball of a norm, so it has no prox")

    def _try_fast_path(self, y: ArrayOrTensor) -> ArrayOrTensor:
        """Return the projection of `y` without a `Call`, or None to take the general path."""
        return None

    @property
    def ndim(self) -> int:
        """1 for a set of vectors, 2 for a set of matrices."""
        return self.operator.ndim

    @property
    def is_convex(self) -> bool:
        """Whether the set is convex."""
        return self.operator.is_convex

    @property
    def size_parameter_name(self) -> str | None:
        """The name of its size parameter, such as "radius" or "total"; None if it has none."""
        parameter = self.operator.size_parameter
        return parameter.name if parameter else None

    @overload
    def project(
        self,
        y: NumericArray,
        *,
        axis: Axis | Default = ...,
        center: ArrayOrTensor = ...,
        weights: ArrayOrTensor = ...,
        feasible: bool = ...,
        workers: int = ...,
        **size: ArrayOrTensor,
    ) -> NumericArray: ...
    @overload
    def project(
        self,
        y: object,
        *,
        axis: Axis | Default = ...,
        center: ArrayOrTensor = ...,
        weights: ArrayOrTensor = ...,
        feasible: bool = ...,
        workers: int = ...,
        **size: ArrayOrTensor,
    ) -> ArrayOrTensor: ...
    def project(
        self,
        y: ArrayOrTensor,
        *,
        axis: Axis | Default = DEFAULT,
        center: ArrayOrTensor = DEFAULT,
        weights: ArrayOrTensor = DEFAULT,
        feasible: bool = False,
        workers: int = 1,
        **size: ArrayOrTensor,
    ) -> ArrayOrTensor:
        """Return the nearest point of the set to each vector, or to each matrix.

        >>> from certify.sets import Simplex
        >>> Simplex().project([3, 2, -1], total=2)
        array([1.5, 0.5, 0. ])

        Args:
            y: An array, a PyTorch tensor or a JAX array, as for `certify.project`. Matrices lie in
                its last two axes.
            axis: For a set of vectors, the axis or axes along which each lies; by default the last.
            center: For a ball, a centre that replaces its own.
            weights: For a ball, weights that replace its own.
            feasible: For a ball, whether the result must lie in it exactly, in its own dtype.
            workers: The number of threads, or -1 for all cores.
            **size: A `radius`, `total` or `offset` that replaces the set's own. It may be one
                number for each vector, or a tensor that needs a gradient.

        Returns:
            A new array or tensor with the shape of y.

        Raises:
            InputError: An argument is invalid, or is not an option of this kind of set.
        """
        is_last_axis = axis is DEFAULT or (type(axis) is int and axis == -1)
        has_options = feasible or size or type(workers) is not int or workers != 1
        is_plain = is_last_axis and not has_options and center is weights is DEFAULT
        if is_plain and (x := self._try_fast_path(y)) is not None:
            return x
        return self._build_call(
            self.operator, y, self._select_size(size), axis, center, weights, feasible, workers
        ).compute_x()

    def prox(
        self,
        y: ArrayOrTensor,
        step: ArrayOrTensor = 1.0,
        *,
        axis: Axis | Default = DEFAULT,
        center: ArrayOrTensor = DEFAULT,
        weights: ArrayOrTensor = DEFAULT,
        workers: int = 1,
    ) -> ArrayOrTensor:
        """Return the x that minimises ½‖x - y‖₂² + step·‖x‖, in the norm whose ball this is.

        >>> from certify.sets import LpBall
        >>> LpBall(1).prox([2.0, -0.5], step=1)
        array([1., 0.])

        Args:
            y: As for `project`.
            step: One non-negative number, or one for each vector or matrix.
            axis: As for `project`.
            center: As for `project`.
            weights: As for `project`.
            workers: As for `project`.

        Returns:
            A new array or tensor with the shape of y.

        Raises:
            InputError: An argument is invalid, or the set is not the ball of a norm with p ≥ 1.
        """
        if step is None:
            raise InputError("step is required")
        operator = self._build_prox_operator()
        return self._build_call(
            operator, y, step, axis, center, weights, False, workers
        ).compute_x()

    def solve(
        self,
        y: ArrayOrTensor,
        *,
        step: ArrayOrTensor = None,
        axis: Axis | Default = DEFAULT,
        center: ArrayOrTensor = DEFAULT,
        weights: ArrayOrTensor = DEFAULT,
        feasible: bool = False,
        workers: int = 1,
        **size: ArrayOrTensor,
    ) -> Solution:
        """Compute the projection, or with a `step` the prox, together with its derivative.

        >>> from certify.sets import Simplex
        >>> Simplex(2).solve([3, 2, -1]).jvp([1, 0, 0])
        array([ 0.5, -0.5,  0. ])

        Args:
            y: As for `project`.
            step: The step of `prox`, or None for the projection.
            axis: As for `project`.
            center: As for `project`.
            weights: As for `project`.
            feasible: As for `project`; not with a `step`.
            workers: As for `project`.
            **size: As for `project`; not with a `step`.

        Returns:
            A `Solution` whose `x` is the result of `project` or `prox`.

        Raises:
            InputError: As for `project` and `prox`, or a tensor is under a tracer or `vmap`.
        """
        if step is None:
            operator = self.operator
            size_value = self._select_size(size)
        else:
            operator = self._build_prox_operator()
            size_value = step
            if size:
                raise self._make_option_error(next(iter(size)))
        return compute_solution(
            self._build_call(operator, y, size_value, axis, center, weights, feasible, workers)
        )

    def check_levels(self, levels: NumericArray) -> None:
        """Raise InputError if `levels` has an invalid radius, total or offset."""
        self.operator.validate_sizes(levels)

    def solve_batch(self, batch: Batch) -> Result:
        """Project a validated `batch`, and return x with the arrays that its derivative needs."""
        result: Result = self.operator.solve(batch)
        return result

    def differentiate(
        self, batch: Batch, state: Result, v: NumericArray, changes: NumericArray
    ) -> JvpResult:
        """Apply the derivative at `state`, from `solve_batch`, to tangents of y and the sizes."""
        return self.operator.compute_jvp(batch, state, v, changes)

    def divergence(self, batch: Batch, state: Result) -> NumericArray:
        """Return the trace of each row's Jacobian at `state`, from `solve_batch(batch)`."""
        return self.operator.compute_divergence(batch, state)

    def _select_size(self, keywords: dict[str, ArrayOrTensor]) -> ArrayOrTensor:
        """Return the size parameter from `keywords`, or else the set's own; reject other keys."""
        parameter = self.operator.size_parameter
        size = keywords.pop(parameter.name, getattr(self, parameter.name)) if parameter else 0.0
        if keywords:
            raise self._make_option_error(next(iter(keywords)))
        return size

    def _build_call(
        self,
        operator: Operator,
        y: ArrayOrTensor,
        size: ArrayOrTensor,
        axis: Axis | Default,
        center: ArrayOrTensor,
        weights: ArrayOrTensor,
        feasible: bool,
        workers: int,
    ) -> Call:
        """Replace each `DEFAULT` by the set's own value, and reject options that do not apply."""
        if axis is DEFAULT:
            axis = -1
        elif operator.ndim != VECTOR_NDIM:
            raise self._make_option_error("axis")
        if feasible and not operator.supports_feasible:
            raise self._make_option_error("feasible")
        center = self._select_optional("center", center)
        weights = self._select_optional("weights", weights)
        return Call(operator, y, size, axis, center, weights, feasible, workers, self.d)

    def _select_optional(self, name: str, value: ArrayOrTensor) -> ArrayOrTensor:
        """Return the call's `value` of the optional parameter `name`, or else the set's own."""
        if name in self.optional_names:
            return getattr(self, name) if value is DEFAULT else value
        if value is not DEFAULT:
            raise self._make_option_error(name)
        return None

    def _make_option_error(self, name: str) -> InputError:
        """Return the error for the keyword `name`, which this call does not accept."""
        return InputError(f"{name} is not an option of this call on a {self.kind}")
