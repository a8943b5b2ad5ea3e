"""Pieces of text for notes, messages and files."""

from collections.abc import Iterable


def counted(number: int, noun: str) -> str:
    plural = "es" if noun.endswith("x") else "s"
    return f"{number:,} {noun}{'' if number == 1 else plural}"


def quoted(value: object) -> str:
    """Something from a file, short and on one line."""
    text = str(value)
    return repr(text if len(text) <= 40 else text[:40] + "…")


def listed(values: Iterable[object], most: int = 5) -> str:
    names = [quoted(value) for value in values]
    return ", ".join(names[:most] + ["…"] * (len(names) > most))


def one_line(text: str) -> str:
    return " ".join(text.splitlines()).strip()
