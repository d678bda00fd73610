"""From the settings of a check to its specs, its calling convention and its list of checks."""

import math
import re
from collections.abc import Collection
from contextlib import suppress
from typing import NamedTuple

from certify.arguments import require_known_claims
from certify.conformance.capabilities import LAYOUTS, Capabilities
from certify.conformance.case import RADII
from certify.conformance.schedule import Check, iter_checks, list_gradient_checks
from certify.conformance.settings import Settings, format_flag, is_trusted_set
from certify.conformance.specs import build_spec, find_definition
from certify.conformance.specs.spec import OperatorSpec
from certify.conformance.statements.contract import VALID_ANSWER
from certify.conformance.subjects.convention import Convention, parse_arguments
from certify.conformance.subjects.trusted_set import TrustedSet
from certify.errors import InputError
from certify.sets import Set, parse_set
from certify.sets.names import KINDS
from lpref import vectors
from lpref.sets.tolerance import SIZE_PARAMETERS

_LAYOUTS_BY_ARRAY_TYPE = {"numpy": LAYOUTS, "torch": ("C", "F", "strided")}
_FUNCTION_ONLY_SETTINGS = (
    "args",
    "array",
    "batched",
    "batch_only",
    "vector_axes",
    "with_",
    "python",
    "gradient",
)


class CheckPlan(NamedTuple):
    """One spec for each p, how a function is called, and the checks in running order."""

    specs: list[OperatorSpec]
    convention: Convention
    checks: list[Check]


def plan_checks(settings: Settings, is_function: bool, claims: Collection[str]) -> CheckPlan:
    """Plan the checks among `claims` of a Python function, or else of a program.

    Returns:
        The plan.

    Raises:
        InputError: The settings do not fit each other, the set, or the kind of subject.
    """
    if not is_function:
        _validate_program_settings(settings)
    sets = _parse_sets(settings)
    first_set, *_ = sets
    convention = _build_convention(settings, first_set)
    variable = {role for _, role in convention.arguments}
    if RADII in variable:
        variable |= {*_rename_radius(first_set.required_names, settings.prox)} & {*SIZE_PARAMETERS}
    if not is_function:
        # Every request to a program holds the whole set.
        variable |= set(first_set.optional_names) & set(first_set.parameters)
    if "p" not in variable and len(sets) > 1:
        raise InputError("a function that is not given p serves one set: name it with one --p")
    _validate_set_options(settings, first_set, variable)
    if settings.prox or "weights" in variable:
        sets = _select_convex_sets(settings, sets)
    capabilities = _build_capabilities(settings, is_function, len(sets))
    specs = [
        build_spec(
            _add_optional_parameters(constraint_set, variable),
            settings.dtype,
            frozenset(variable),
            settings.prox,
            capabilities,
        )
        for constraint_set in sets
    ]
    return CheckPlan(specs, convention, _select_checks(settings, specs, claims))


def _validate_program_settings(settings: Settings) -> None:
    """Raise InputError for a setting that applies only to a Python function."""
    overrides = settings.get_overrides()
    for name in _FUNCTION_ONLY_SETTINGS:
        if name in overrides:
            raise InputError(f"{format_flag(name)} is for a Python function, not --command")
    if "complex" in settings.dtype:
        raise InputError(
            f"a complex --dtype is for a Python function, not --command; got {settings.dtype}"
        )


def _parse_sets(settings: Settings) -> list[Set]:
    """Return the set at each p that is to be checked, with defaults for omitted parameters."""
    name = settings.set_name or "ball"
    no_p_error = InputError(f"--p does not apply, as --set {name} leaves no p to choose")
    if is_trusted_set(name):
        if settings.gradient:
            raise InputError(
                "--gradient needs the reference's derivative, which your own set lacks"
            )
        if settings.p_values:
            raise no_p_error
        return [TrustedSet(name, settings.tolerance or 0)]
    kind, _, parameters_text = name.partition(":")
    missing = _list_missing_parameters(kind, parameters_text)
    items = [parameters_text] if parameters_text else []
    for parameter in missing:
        if parameter != "p":
            items.append(f"{parameter}={_get_example_parameters(KINDS[kind])[parameter]}")
    if "p" not in missing:
        constraint_set = parse_set(f"{kind}:{','.join(items)}".rstrip(":"))
        if settings.p_values not in ((), (constraint_set.parameters.get("p"),)):
            raise no_p_error
        return [constraint_set]

    def parse_with_p(p: float) -> Set:
        return parse_set(f"{kind}:{','.join([*items, f'p={p!r}'])}")

    if settings.p_values:
        return list(map(parse_with_p, settings.p_values))
    # The long list of float64 is for the plain ball, which has golden vectors at each of them.
    is_plain_ball = name == "ball" and settings.dtype == "float64" and not settings.prox
    list_dtype = "float64" if is_plain_ball else "float32"
    sets = []
    for p in sorted(p for p, dtype in vectors.stored() if dtype == list_dtype):
        with suppress(InputError):
            sets.append(parse_with_p(p))
    return sets or [parse_with_p(2)]


def _list_missing_parameters(kind: str, parameters_text: str) -> list[str]:
    """List the required parameters that the text omits; none if it gives semi-axes instead."""
    named = re.findall(r"(\w+)\s*=", parameters_text)
    has_semi_axes = re.search(r"(^|,)[^=,]+(,|$)", re.sub(r"\[.*?]", "", parameters_text))
    if kind not in KINDS or has_semi_axes:
        return []
    return [name for name in KINDS[kind].required_names if name not in named]


def _rename_radius(names: tuple[str, ...], is_prox: bool) -> list[str]:
    """Return the parameter `names`, with "step" for "radius" if the operator is a prox."""
    return ["step" if is_prox and name == "radius" else name for name in names]


def _build_convention(settings: Settings, constraint_set: Set) -> Convention:
    """Return the calling convention. By default it passes y and the required parameters."""
    allowed = _rename_radius(
        constraint_set.required_names + constraint_set.optional_names, settings.prox
    )
    if {*SIZE_PARAMETERS} & {*allowed} and settings.batch_only:
        allowed.append(RADII)
    default = ",".join(["y", *_rename_radius(constraint_set.required_names, settings.prox)])
    arguments = parse_arguments(default if settings.args is None else settings.args, allowed)
    if duplicates := {name for name, _ in arguments} & set(settings.with_):
        raise InputError(f"{min(duplicates)} is named by both --args and --with")
    return Convention(
        arguments=arguments,
        is_explicit=settings.args is not None,
        keywords=settings.with_,
        array=settings.array,
        dtype=settings.dtype,
    )


def _validate_set_options(settings: Settings, constraint_set: Set, variable: set[str]) -> None:
    """Raise InputError if --vector-axes, --dtype or --prox does not apply to the set."""
    kind = constraint_set.kind
    has_center = "center" in {*variable, *constraint_set.parameters}
    if settings.vector_axes > 1 and constraint_set.ndim > 1:
        raise InputError(f"--vector-axes is for vectors, and {kind} is a set of matrices")
    if "complex" in settings.dtype and (has_center or not find_definition(kind).ignores_phases):
        raise InputError(
            f"a complex --dtype is for a ball or a group ball about 0, got {settings.dtype}"
        )
    if settings.prox and not constraint_set.has_prox:
        raise InputError(f"--prox is for a ball, whose norm it takes, and not for a {kind}")
    if settings.prox and has_center:
        raise InputError("--prox is for a norm, which has no center")


def _select_convex_sets(settings: Settings, sets: list[Set]) -> list[Set]:
    """Drop the default p that are below 1. Raise InputError if the user chose one."""
    convex_sets = [constraint_set for constraint_set in sets if constraint_set.is_convex]
    if not convex_sets or (settings.p_values and convex_sets != sets):
        raise InputError("p must be at least 1 for --prox, and for a ball with weights")
    return convex_sets


def _add_optional_parameters(constraint_set: Set, variable: set[str]) -> Set:
    """Give the set a default for each optional parameter that is `variable` and absent."""
    defaults = _get_example_parameters(type(constraint_set))
    added = {
        name: defaults[name]
        for name in constraint_set.optional_names
        if name in variable and name not in constraint_set.parameters
    }
    return constraint_set.replace(**added) if added else constraint_set


def _build_capabilities(settings: Settings, is_function: bool, set_count: int) -> Capabilities:
    return Capabilities(
        scale_range=settings.scale_range,
        atol=settings.atol or 0.0,
        batched=settings.batched,
        batch_only=settings.batch_only,
        vector_axes=settings.vector_axes,
        layouts=_LAYOUTS_BY_ARRAY_TYPE.get(settings.array, ("C",)) if is_function else ("C",),
        is_function=is_function,
        has_typed_arrays=is_function and settings.array != "list",
        has_explicit_p=bool(settings.p_values) or set_count == 1,
        max_dimension=settings.max_dimension or math.inf,
    )


def _select_checks(
    settings: Settings, specs: list[OperatorSpec], claims: Collection[str]
) -> list[Check]:
    """Return the checks of `specs` whose claims are in --only, or by default in `claims`."""
    require_known_claims(settings.only, claims)
    checks = list(iter_checks(specs))
    if settings.gradient:
        checks += list_gradient_checks(specs)
    if inapplicable := set(settings.only) - {check.claim for check in checks}:
        names = ", ".join(sorted(inapplicable))
        raise InputError(f"--only {names} does not apply to this subject and set")
    # The other checks rely on this one to report faults, so it is never filtered out.
    selected = {*settings.only, VALID_ANSWER} if settings.only else claims
    return [check for check in checks if check.claim in selected]


def _get_example_parameters(set_type: type[Set]) -> dict[str, float]:
    """Return the value that each parameter of `set_type` takes if `--set` omits it."""
    return {parameter.name: parameter.example for parameter in set_type.schema}
