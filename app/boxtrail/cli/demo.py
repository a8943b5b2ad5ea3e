"""`boxtrail demo [LESSON]`: the window, on a generated scene."""

from typing import TYPE_CHECKING

import click

from boxtrail.cli.window import show_window

if TYPE_CHECKING:
    from boxtrail.gui.window import MainWindow


@click.command("demo")
def command() -> int:
    """Open the window on a generated scene."""
    return show_window(_open_demo)


def _open_demo(window: "MainWindow") -> None:
    def make():  # type: ignore[no-untyped-def]
        from boxtrail.teaching.films import film_of
        from boxtrail.teaching.lesson import demo_scene

        return film_of(demo_scene())

    window.workspace.background.run(make, lambda film: window.files.open(film.video))
