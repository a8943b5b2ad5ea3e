"""`boxtrail demo [LESSON]`: the window, on a generated scene."""

import click

from boxtrail.cli.window import show_window
from boxtrail.teaching.lesson import built_in_lessons, find_lesson


@click.command("demo", epilog=f"The lessons: {', '.join(built_in_lessons())}.")
@click.argument("lesson", required=False)
def command(lesson: str | None) -> int:
    """Try boxtrail on a generated scene, or open a lesson.

    LESSON is a lesson's name, or a lesson file of your own.

    \b
    Examples:
      boxtrail demo
      boxtrail demo occlusion
      boxtrail demo my-lesson.toml
    """
    if lesson is None:
        return show_window(lambda window: window.teacher.open_demo())
    found = find_lesson(lesson)
    return show_window(lambda window: window.teacher.open_lesson(found))
