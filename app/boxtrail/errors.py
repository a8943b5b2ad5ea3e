"""Errors whose text is written for the user: one line that names the cause."""

import logging


class BoxtrailError(Exception):
    """Something the user can understand and usually mend."""


class InputError(BoxtrailError, ValueError):
    """A box, a setting or a file's content cannot be used."""


class Cancelled(BoxtrailError):
    """Raised by a progress callback to stop the work that called it."""


def describe(error: BaseException) -> str:
    """One line for the user. The traceback of an unforeseen error goes to the log."""
    if isinstance(error, BoxtrailError):
        text = str(error)
    elif isinstance(error, OSError) and error.strerror:
        text = f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    else:
        logging.getLogger("boxtrail").error("Unexpected error", exc_info=error)
        text = f"Unexpected {type(error).__name__}: {error} (the log has the details)"
    return " ".join(text.splitlines())
