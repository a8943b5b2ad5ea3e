"""JSON from outside, where any value may be missing or of another kind."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from typing import Any

from boxtrail.errors import InputError
from boxtrail.formats.files import InputFile
from boxtrail.formats.reading import Reading
from boxtrail.formats.wording import quoted

Json = dict[str, Any]
_PIECE = 2**20


def parsed(file: InputFile, reading: Reading, slim: Callable[[Json], None] | None = None) -> Any:
    """`slim` may cut each JSON object down as soon as it is read."""
    text, seen = file.text(), count()
    total = sum(text.count("{", at, at + _PIECE) for at in range(0, len(text), _PIECE))

    def passed(found: Json) -> Json:
        # Returning to Python here also lets other threads run during a long parse.
        if (done := next(seen)) % 4096 == 0:
            reading.progress(done, total)
        if slim:
            slim(found)
        return found

    try:
        return json.loads(text, object_hook=passed)
    except json.JSONDecodeError as error:
        reading.place = error.lineno
        raise reading.error(f"not valid JSON ({error.msg}, column {error.colno}).") from None
    except RecursionError:
        raise reading.error("the JSON is nested too deeply.") from None
    except ValueError:
        raise reading.error("the JSON holds a number with thousands of digits.") from None


@contextmanager
def expecting(title: str, reading: Reading) -> Iterator[None]:
    """Turns the faults of indexing and converting such values into messages."""
    try:
        yield
    except InputError:
        raise
    except KeyError as error:
        raise reading.error(f"{quoted(error.args[0])} is missing; {title} needs it.") from None
    except (AttributeError, IndexError, OverflowError, TypeError, ValueError) as error:
        raise reading.error(f"a value is not as {title} has it ({str(error)[:80]}).") from None


def as_text(value: object) -> str:
    return value if isinstance(value, str) else "" if value is None else json.dumps(value)
