"""The log that a user can attach to a report: versions, the system, and what went wrong."""

import faulthandler
import logging
import os
import platform
import sys
import threading
from contextlib import suppress
from pathlib import Path

from boxtrail import __version__
from boxtrail.storage import FOLDERS

MOST_BYTES = 1 << 20
MOST_RECORDS_A_RUN = 100  # an error can recur at every repaint, and the first ones tell most
LIBRARIES = ("av", "cv2", "numpy", "PySide6", "pyqtgraph", "scipy", "torch")

_log = logging.getLogger("boxtrail")


def log_path() -> Path:
    return FOLDERS.user_log_path / "boxtrail.log"


def start_log(arguments: list[str]) -> None:
    """Details go to a file, never to the terminal. Without a writable folder there is no log."""
    for handler in _log.handlers:
        handler.close()
    _log.handlers = [logging.NullHandler()]
    _log.propagate = False
    _log.setLevel(logging.INFO)
    with suppress(OSError):
        _log.handlers = [_LogFile(log_path())]
    system = f"{platform.system()} {platform.release()} {platform.machine()}"
    about = f"Python {platform.python_version()}, {system}, {os.cpu_count()} processors"
    _log.info("boxtrail %s (%s) started with %s", __version__, about, arguments)


def log_crashes() -> None:
    """Also record what no handler sees: a thread that dies, a warning, a crash in a library."""
    threading.excepthook = lambda died: _log.error("A thread failed", exc_info=died.exc_value)
    logging.captureWarnings(True)
    logging.getLogger("py.warnings").handlers = _log.handlers
    with suppress(OSError):
        faulthandler.enable(os.open(log_path(), os.O_WRONLY | os.O_APPEND))


class _LogFile(logging.FileHandler):
    """Shortened in place, not rotated: Windows cannot rename what another boxtrail has open."""

    def __init__(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.exists() and path.stat().st_size > MOST_BYTES:
            path.write_bytes(path.read_bytes()[-MOST_BYTES // 2 :].partition(b"\n")[2])
        super().__init__(path, encoding="utf-8", errors="backslashreplace")
        self.setFormatter(logging.Formatter("%(asctime)s [%(process)d] %(levelname)s %(message)s"))
        self._records = 0

    def emit(self, record: logging.LogRecord) -> None:
        self._records += 1
        if self._records <= MOST_RECORDS_A_RUN:
            super().emit(record)

    def format(self, record: logging.LogRecord) -> str:
        text = super().format(record)
        if record.levelno < logging.ERROR:
            return text
        versions = {name: getattr(sys.modules.get(name), "__version__", "") for name in LIBRARIES}
        loaded = (f"{name} {version}" for name, version in versions.items() if version)
        return f"{text}\nLoaded: {', '.join(loaded)}"

    def handleError(self, record: logging.LogRecord) -> None:
        """A full disk must not put a traceback on the terminal."""
