"""The command line. Each module of `COMMANDS` defines a click command named `command`."""

import sys
from importlib import import_module

import click

from boxtrail import __version__
from boxtrail.errors import describe
from boxtrail.storage import start_log

COMMANDS = {
    "open": "window",
    "demo": "demo",
    "track": "track",
    "import": "import_",
    "export": "export",
    "render": "render",
    "bench": "bench",
    "pretrain": "pretrain",
}


class _Commands(click.Group):
    """Loads only the command that is asked for; anything else is a path to open."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        return import_module(f"boxtrail.cli.{COMMANDS[cmd_name]}").command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not args or not (args[0] in COMMANDS or args[0].startswith("-")):
            args = ["open", *args]
        return super().parse_args(ctx, args)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="boxtrail")
def commands() -> None:
    """Annotate video: draw a box, let a tracker follow it, correct it.

    \b
    Examples:
      boxtrail clip.mp4
      boxtrail track clip.mp4 --box 120,80,40,90 -o clip.csv
      boxtrail export clip.mp4.boxtrail --format coco -o clip.json
    """


def main(arguments: list[str] | None = None) -> int:
    start_log()
    try:
        return commands.main(arguments, prog_name="boxtrail", standalone_mode=False) or 0
    except click.ClickException as error:
        message, status = " ".join(error.format_message().split()), error.exit_code
    except click.Abort:
        message, status = "Interrupted.", 130
    except Exception as error:
        message, status = describe(error), 1
    print(f"boxtrail: {message}", file=sys.stderr)
    return status
