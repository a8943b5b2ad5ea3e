"""Reads the tables of a lesson file, naming the place and the cause of any fault."""

import tomllib
from collections.abc import Collection, Mapping
from importlib.resources.abc import Traversable
from typing import Any, NoReturn

from boxtrail.errors import InputError

MOST_BYTES = 256 << 10
_REQUIRED: Any = object()


class Table:
    """Keys and choices are read in any letter case."""

    def __init__(self, values: object, place: str, keys: Collection[str] | None = None) -> None:
        self.place = place
        if not isinstance(values, Mapping):
            self.refuse("this must be a table.")
        self.values = {key.lower(): value for key, value in values.items()}
        if len(self.values) < len(values):
            self.refuse("a key is given twice, in different letter case.")
        if keys is not None and (unknown := self.values.keys() - set(keys)):
            self.refuse(f"there is no key {min(unknown)!r}; choose from {', '.join(keys)}.")

    @classmethod
    def read(cls, file: Traversable, keys: Collection[str]) -> Table:
        with file.open("rb") as stream:
            content = stream.read(MOST_BYTES + 1)
        if len(content) > MOST_BYTES:
            raise InputError(f"{file.name}: a lesson file holds {MOST_BYTES >> 10} KB at most.")
        try:
            return cls(tomllib.loads(content.decode("utf-8-sig")), file.name, keys)
        except UnicodeDecodeError:
            raise InputError(f"{file.name}: a lesson file is text, saved as UTF-8.") from None
        except RecursionError:
            raise InputError(f"{file.name}: its brackets are nested too deeply.") from None
        except InputError:
            raise
        except ValueError as error:
            raise InputError(f"{file.name} is not valid TOML: {error}.") from None

    def refuse(self, cause: str) -> NoReturn:
        raise InputError(f"{self.place}: {cause}")

    def text(self, key: str, default: str = _REQUIRED, longest: int = 80) -> str:
        value = self._get(key, default)
        if not isinstance(value, str) or len(value) > longest:
            self.refuse(f"{key} must be text in quotes, of {longest} characters at most.")
        return value.strip()

    def choice(self, key: str, choices: Collection[str], default: str = _REQUIRED) -> str:
        value = self._get(key, default)
        return default if value is default else self._chosen(key, value, choices)

    def choices(self, key: str, choices: Collection[str], default: list[str]) -> tuple[str, ...]:
        chosen = (self._chosen(key, value, choices) for value in self._list(key, default))
        return tuple(dict.fromkeys(chosen))

    def number(self, key: str, low: float, high: float, default: float = _REQUIRED) -> float:
        return float(self._within(key, self._get(key, default), low, high, whole=False))

    def integer(self, key: str, low: int, high: int, default: int = _REQUIRED) -> int:
        return self._within(key, self._get(key, default), low, high, whole=True)

    def integers(self, key: str, low: int, high: int) -> list[int]:
        return [self._within(key, value, low, high, whole=True) for value in self._list(key, [])]

    def table(self, key: str, keys: Collection[str] | None = None) -> Table:
        return Table(self._get(key, {}), f"{self.place}, {key}", keys)

    def tables(self, key: str, keys: Collection[str], most: int, fewest: int = 1) -> list[Table]:
        items = self._list(key, [])
        if not fewest <= len(items) <= most:
            self.refuse(f"{key} must be given {fewest} to {most} times, not {len(items)}.")
        return [Table(item, f"{self.place}, {key} {at}", keys) for at, item in enumerate(items, 1)]

    def _get(self, key: str, default: object) -> Any:
        if (value := self.values.get(key, default)) is _REQUIRED:
            self.refuse(f"{key} is missing.")
        return value

    def _list(self, key: str, default: list[Any]) -> list[Any]:
        """A single item needs no brackets."""
        value = self._get(key, default)
        return value if isinstance(value, list) else [value]

    def _chosen(self, key: str, value: object, choices: Collection[str]) -> str:
        known = {choice.lower(): choice for choice in choices}
        if not isinstance(value, str) or value.strip().lower() not in known:
            self.refuse(f"{key} must be one of {', '.join(choices)}; not {value!r:.60}.")
        return known[value.strip().lower()]

    def _within(self, key: str, value: Any, low: float, high: float, whole: bool) -> Any:
        if type(value) not in (int, int if whole else float) or not low <= value <= high:
            kind = "whole number" if whole else "number"
            self.refuse(f"{key} must be a {kind} from {low} to {high}, not {value!r:.60}.")
        return value
