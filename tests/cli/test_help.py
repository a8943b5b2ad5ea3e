import pytest

from boxtrail.cli import COMMANDS, main
from boxtrail.log import log_path


def test_help_lists_every_command_and_names_the_log(capsys):
    assert main(["--help"]) == 0
    text = capsys.readouterr().out
    assert all(f"\n  {name} " in text for name in COMMANDS)
    assert str(log_path()) in text


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_has_help(name, capsys):
    assert main([name, "-h"]) == 0
    assert capsys.readouterr().out.startswith(f"Usage: boxtrail {name}")


@pytest.mark.parametrize(
    ("arguments", "hint"),
    [
        (["trak", "clip.mp4", "--box", "1,1,9,9"], "`track`"),
        (["Export"], "`export`"),
        (["help"], "boxtrail --help"),
        (["--", "nothing"], "nothing"),
    ],
)
def test_a_mistyped_command_gets_one_line(arguments, hint, capsys):
    assert main(arguments) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert hint in line


def test_a_folder_named_like_a_command_opens(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "tracks").mkdir()
    monkeypatch.setattr("boxtrail.cli.window.show_window", lambda begin: 7)
    assert main(["tracks"]) == 7
