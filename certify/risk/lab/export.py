"""Write the prior and the rule behind each minimax bracket, for use outside this package."""

import json
import re
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np

from certify.report.atomic import lock_directory, raise_as_write_error, write_atomically
from certify.report.storage import to_strict_json
from certify.risk.minimax.ball import compute_best_bounds, compute_minimax_bracket
from certify.risk.minimax.bound import ExportParameters
from certify.risk.model import Model

# The bounds hold these in units of the noise.
_LENGTH_KEYS = ("radii", "size", "step", "threshold", "values")
_FILE_NAME = re.compile(r"(prior|rule)(-[0-9]+)?\.json")
_SIGNATURE = b'{\n "setting": {\n'


def export_brackets(models: Sequence[Model], directory: Path) -> None:
    """Write the prior and the rule of each of `models` to `directory`.

    The files are prior.json and rule.json, or for several models prior-1.json and so on. They
    replace all those of an earlier export, which may have had more models.
    """
    texts = {}
    distinct_models = list(dict.fromkeys(models))
    for number, model in enumerate(distinct_models, 1):
        low, high = compute_minimax_bracket(model, sharp=True).interval
        bound_fields = (
            ("prior", {"bayes_risk_at_least": low}),
            ("rule", {"worst_risk_at_most": high}),
        )
        for (name, risk), bound in zip(bound_fields, compute_best_bounds(model, True), strict=True):
            content: dict[str, object] = {"setting": asdict(model), "name": bound.name, **risk}
            content |= _rescale_lengths(bound.parameters, float(model.noise))
            path = directory / (
                f"{name}-{number}.json" if len(distinct_models) > 1 else f"{name}.json"
            )
            texts[path] = json.dumps(to_strict_json(content), indent=1, allow_nan=False) + "\n"
    with raise_as_write_error(directory), lock_directory(directory):
        write_atomically(texts, obsolete=list(filter(_is_exported_file, directory.iterdir())))


def _is_exported_file(path: Path) -> bool:
    """Return whether `path` has the name and the first bytes of a file that an export wrote."""
    has_export_name = bool(_FILE_NAME.fullmatch(path.name)) and path.is_file()
    return has_export_name and path.read_bytes().startswith(_SIGNATURE)


def _rescale_lengths(parameters: ExportParameters, noise: float) -> ExportParameters:
    """Return `parameters` with every length, nested ones too, multiplied by `noise`."""
    return {
        key: (np.asarray(value) * noise).tolist()
        if key in _LENGTH_KEYS
        else _rescale_nested(value, noise)
        for key, value in parameters.items()
    }


def _rescale_nested(value: object, noise: float) -> object:
    """Return the JSON `value` with `_rescale_lengths` applied to each object in it."""
    if isinstance(value, list):
        return [_rescale_nested(item, noise) for item in value]
    return _rescale_lengths(value, noise) if isinstance(value, dict) else value
