"""Options that several commands share."""

import json
from collections.abc import Iterable

from boxtrail.errors import InputError


def setting_values(assignments: Iterable[str]) -> dict[str, object]:
    """NAME=VALUE texts as settings. A value that is not a number, true or false is text."""
    values = {}
    for assignment in assignments:
        name, equals, text = assignment.partition("=")
        if not equals:
            raise InputError(f"--set takes NAME=VALUE, not {assignment!r}.")
        try:
            values[name.strip()] = json.loads(text.lower())
        except ValueError:
            values[name.strip()] = text
    return values
