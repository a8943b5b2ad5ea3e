"""Typed, validated settings. Forms and flags are built from these fields; no torch here."""

import dataclasses
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, Self

from boxtrail.errors import InputError


@dataclass(frozen=True)
class About:
    """How to present and check one setting."""

    title: str
    explanation: str
    limits: tuple[float, float] | None = None
    choices: tuple[str, ...] = ()
    paper: object = None
    """The paper's value, which the `paper` preset uses; None where the paper gives none."""


def setting(default: Any, title: str, explanation: str, **details: Any) -> Any:
    about = About(title, explanation, **details)
    return dataclasses.field(default=default, metadata={"about": about})


@dataclass(frozen=True, kw_only=True)
class Settings:
    seed: int = setting(0, "Seed", "The same seed repeats a run.", limits=(0, 2**31 - 1))

    @classmethod
    def about(cls) -> dict[str, About]:
        return {field.name: field.metadata["about"] for field in dataclasses.fields(cls)}

    @classmethod
    def build(cls, preset: str = "default", **values: Any) -> Self:
        """A preset with some values changed."""
        about = cls.about()
        if unknown := values.keys() - about.keys():
            raise InputError(
                f"There is no setting {min(unknown)!r}; choose from {', '.join(about)}."
            )
        if preset not in ("default", "paper"):
            raise InputError(f"There is no preset {preset!r}; choose default or paper.")
        paper: dict[str, Any] = {
            name: item.paper for name, item in about.items() if item.paper is not None
        }
        return cls(**((paper if preset == "paper" else {}) | values))

    def __post_init__(self) -> None:
        for field in dataclasses.fields(self):
            value = _checked(field, getattr(self, field.name))
            object.__setattr__(self, field.name, value)


_KINDS: dict[type, tuple[Any, str]] = {
    bool: (bool, "true or false"),
    int: (Integral, "a whole number"),
    float: (Real, "a number"),
    str: (str, "text"),
}


def _checked(field: dataclasses.Field, value: Any) -> Any:
    about: About = field.metadata["about"]
    kind: type = type(field.default)
    accepted, wanted = _KINDS[kind]
    if kind is str and hasattr(value, "__fspath__"):
        value = str(value)
    if isinstance(value, accepted) and (kind is bool or not isinstance(value, bool)):
        if about.limits and not about.limits[0] <= value <= about.limits[1]:
            wanted = f"from {about.limits[0]} to {about.limits[1]}"
        elif about.choices and value not in about.choices:
            wanted = f"one of {', '.join(about.choices)}"
        else:
            return kind(value)
    raise InputError(f"The setting {field.name} must be {wanted}, not {value!r}.")
