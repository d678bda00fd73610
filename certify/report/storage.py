"""Serializes a certificate to certificate.json, which is strict JSON, and loads it back."""

import json
import math
from collections.abc import Callable
from dataclasses import asdict
from importlib.resources import files
from pathlib import Path
from typing import Any

lazy from jsonschema import Draft202012Validator

from certify.errors import InputError
from certify.record import Certificate, Counterexample, Erratum, Finding, Paper, Statement

# Values that are decoded from JSON, and have a type only by the schema.
type JsonValue = Any
type JsonObject = dict[str, JsonValue]

FORMAT_VERSION = 1
GENERATOR = "lp-certify"
CERTIFICATE_FILENAME = "certificate.json"
MAX_BYTES = 64 * 2**20
_NON_FINITE_STRINGS = ("inf", "-inf", "nan")
_MULTILINE_KEYS = ("papers", "claims", "findings")


def to_strict_json(value: object) -> JsonValue:
    """Convert NumPy and Python values recursively to JSON; non-finite floats become strings."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, dict):
        return {str(key): to_strict_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [to_strict_json(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    return value


def restore_non_finite(value: JsonValue) -> JsonValue:
    """Convert the strings "inf", "-inf" and "nan" anywhere in `value` back to floats."""
    if isinstance(value, dict):
        return {key: restore_non_finite(item) for key, item in value.items()}
    if isinstance(value, list):
        return [restore_non_finite(item) for item in value]
    return float(value) if value in _NON_FINITE_STRINGS else value


def finding_to_json(finding: Finding) -> JsonObject:
    """Convert `finding` to a JSON object whose first keys identify it."""
    data: JsonObject = to_strict_json(asdict(finding))
    return {key: data[key] for key in ("claim", "source", "parameters")} | data


def finding_from_json(data: JsonObject) -> Finding:
    """Rebuild a finding from the output of `finding_to_json`."""
    numeric_fields = {
        key: restore_non_finite(data[key]) for key in ("parameters", "interval", "bound", "details")
    }
    if example := data["counterexample"]:
        inputs = restore_non_finite(example["inputs"])
        example = _build_dataclass(Counterexample, example, inputs=inputs)
    return _build_dataclass(Finding, data, counterexample=example, **numeric_fields)


def serialize_certificate(certificate: Certificate) -> str:
    """Return the text of certificate.json, with one claim or finding a line for readable diffs."""
    data = {
        "format": FORMAT_VERSION,
        "generator": GENERATOR,
        "status": certificate.status,
        "completed": certificate.completed,
        **to_strict_json(asdict(certificate)),
        "findings": [finding_to_json(finding) for finding in certificate.findings],
    }
    encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode
    members = []
    for key, value in data.items():
        if key in _MULTILINE_KEYS:
            members.append(f'"{key}": [\n' + ",\n".join(map(encode, value)) + "\n]")
        else:
            members.append(f'"{key}": {encode(value)}')
    return "{\n" + ",\n".join(members) + "\n}\n"


def load_schema() -> JsonObject:
    """Return the JSON Schema of certificate.json."""
    schema: JsonObject = json.loads(
        files("certify.report").joinpath("certificate.schema.json").read_bytes()
    )
    return schema


def load(path: str | Path) -> Certificate:
    """Read and validate a stored certificate.

    Args:
        path: A certificate.json, or the report directory that contains it.

    Returns:
        The certificate.

    Raises:
        InputError: The file is larger than 64 MiB, violates the schema, has a newer format, or
            states a status that its findings contradict.
        OSError: The file cannot be read.

    Examples:
        >>> import tempfile
        >>> import certify
        >>> with tempfile.TemporaryDirectory() as directory:
        ...     _ = certify.run(only=["cube-packing"], out=directory)
        ...     certify.load(directory).status
        'certified'
    """
    path = Path(path)
    if path.is_dir():
        path /= CERTIFICATE_FILENAME
    with path.open("rb") as file:
        content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise InputError(f"{path} is larger than the limit of {MAX_BYTES >> 20} MiB")
    try:
        return _parse_certificate(json.loads(content))
    except RecursionError:
        raise InputError(f"{path} is not a certificate: it is nested too deeply") from None
    except ValueError as error:
        raise InputError(f"{path} is not a readable certificate: {error}") from None


def _parse_certificate(data: JsonValue) -> Certificate:
    """Build a certificate from decoded JSON; raise ValueError if it is invalid or inconsistent."""
    format_version = data.get("format") if isinstance(data, dict) else None
    if isinstance(format_version, int) and format_version > FORMAT_VERSION:
        raise ValueError(f"its format {format_version} needs a newer lp-certify")
    if error := next(Draft202012Validator(load_schema()).iter_errors(data), None):
        raise ValueError(f"at {error.json_path}, {error.message[-200:]}")
    header = {key: data.pop(key) for key in ("format", "generator", "status", "completed")}
    certificate = _build_dataclass(
        Certificate,
        data,
        settings=restore_non_finite(data["settings"]),
        papers=[_build_dataclass(Paper, paper) for paper in data["papers"]],
        claims=[_parse_statement(claim) for claim in data["claims"]],
        findings=[finding_from_json(finding) for finding in data["findings"]],
    )
    if (header["status"], header["completed"]) != (certificate.status, certificate.completed):
        raise ValueError(
            f"status={header['status']!r}, completed={header['completed']} disagrees with its "
            f"findings, which give status={certificate.status!r}, "
            f"completed={certificate.completed}"
        )
    return certificate


def _parse_statement(data: JsonObject) -> Statement:
    """Build a claim's statement, with its erratum if it has one, from its JSON object."""
    erratum = data["erratum"] and Erratum(**data["erratum"])
    return _build_dataclass(Statement, data, erratum=erratum)


def _build_dataclass[T](constructor: Callable[..., T], data: JsonObject, **overrides: object) -> T:
    """Call `constructor` with the fields of `data` and `overrides`. Lists become tuples."""
    fields = {
        name: tuple(value) if isinstance(value, list) else value
        for name, value in (data | overrides).items()
    }
    return constructor(**fields)
