"""Options that several commands share."""

from collections.abc import Iterable
from contextlib import suppress

from boxtrail.errors import InputError


def setting_sweeps(assignments: Iterable[str]) -> dict[str, list[object]]:
    """NAME=VALUE[,VALUE...] texts as each setting's values. The settings classes check them."""
    sweeps: dict[str, list[object]] = {}
    for assignment in assignments:
        name, equals, text = (part.strip() for part in assignment.partition("="))
        if not equals:
            raise InputError(f"--set takes NAME=VALUE, not {assignment!r}.")
        name = name.lower().replace("-", "_")
        values = sweeps.setdefault(name, [])
        for value in [text] if name == "weights" else map(_literal, text.split(",")):
            if value not in values:
                values.append(value)
    return sweeps


def setting_values(assignments: Iterable[str]) -> dict[str, object]:
    """The same, where each setting takes one value."""
    sweeps = setting_sweeps(assignments)
    for name, values in sweeps.items():
        if len(values) > 1:
            raise InputError(f"The setting {name} takes one value here, not {values}.")
    return {name: values[0] for name, values in sweeps.items()}


def _literal(text: str) -> object:
    for kind in (int, float):
        with suppress(ValueError):
            return kind(text)
    word = text.strip().lower()
    return {"true": True, "false": False}.get(word, word)
