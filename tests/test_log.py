import logging
import subprocess
import sys

import numpy as np

from boxtrail import __version__, log
from boxtrail.cli import main
from boxtrail.errors import describe


def logged():
    return log.log_path().read_text("utf-8")


def test_an_unforeseen_error_is_logged_with_versions_and_shown_as_one_line(monkeypatch, capsys):
    monkeypatch.setattr("boxtrail.cli.track.open_video", lambda path: 1 / 0)
    assert main(["track", "vidéo 100%.mp4", "--box", "1,1,9,9", "-o", "out.csv"]) == 1
    assert capsys.readouterr().err.count("\n") == 1
    python = sys.version.split()[0]
    for fact in (__version__, python, "vidéo 100%.mp4", "Traceback", f"numpy {np.__version__}"):
        assert fact in logged()


def test_the_log_is_bounded_and_keeps_the_newest_runs():
    log.start_log([])
    log.log_path().write_text("".join(f"line {n}\n" for n in range(200_000)))
    log.start_log([])
    assert len(logged()) < log.MOST_BYTES
    assert logged().startswith("line ") and "line 199999\n" in logged()
    for _ in range(1000):
        describe(KeyError("again"))
    assert 0 < logged().count("Unexpected error") < log.MOST_RECORDS_A_RUN


def test_a_log_that_cannot_be_written_stops_nothing(capsys):
    log.log_path().mkdir(parents=True)
    assert main(["--version"]) == 0
    logging.getLogger("boxtrail").error("unheard")
    assert capsys.readouterr() == (f"boxtrail {__version__}\n", "")


def test_dying_threads_warnings_and_hard_crashes_go_to_the_log(tmp_path):
    script = """if True:
        import os, threading, warnings
        from boxtrail.cli import main
        main()
        warnings.warn("a library grumbles")
        thread = threading.Thread(target=lambda: 1 / 0)
        thread.start(), thread.join()
        os.abort()"""
    command = [sys.executable, "-c", script, "--version"]
    done = subprocess.run(command, capture_output=True, cwd=tmp_path)
    assert done.returncode and not done.stderr
    for fact in ("a library grumbles", "ZeroDivisionError", "Fatal Python error: Aborted"):
        assert fact in logged()
