"""Gives each `--set` value to the results that have such a parameter."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from ..errors import InputError
from ..experiments.parameters import SEED
from ..experiments.results import Value
from .shelf import ShelvedResult, name_of, suggest


def distribute(given: Mapping[str, object], entries: Sequence[ShelvedResult]) -> dict[str, dict[str, object]]:
    """The settings of each result, all checked. `KEY` goes to every result that has it, `NAME.KEY` to one."""
    known = {(entry.name, parameter.name): parameter for entry in entries for parameter in (*entry.parameters, SEED)}
    settings: dict[str, dict[str, object]] = {entry.name: {} for entry in entries}
    for key in sorted(given, key=lambda key: "." in key):  # the more specific comes last, and wins
        result, _, name = key.rpartition(".")
        owners = [owner for owner, own_name in known if own_name == name and name_of(result) in ("", owner)]
        if not owners:
            choices = sorted({f"{owner}.{own_name}" if result else own_name for owner, own_name in known})
            raise InputError(f"no chosen result has a parameter {key!r}. {suggest(key, choices) if choices else ''}")
        for owner in owners:
            try:
                known[owner, name].parse(given[key])
            except (ValueError, TypeError, ArithmeticError) as error:
                raise InputError(f"cannot set {key}={_shown(given[key])}: {error}") from None
            settings[owner][name] = given[key]
    return settings


def in_force(entry: ShelvedResult, settings: Mapping[str, object]) -> dict[str, Value]:
    parameters = (*entry.parameters, SEED)
    return {parameter.name: _shown(settings.get(parameter.name, parameter.default)) for parameter in parameters}


def _shown(value: object) -> str:
    return getattr(value, "__name__", type(value).__name__) if callable(value) else str(value)
