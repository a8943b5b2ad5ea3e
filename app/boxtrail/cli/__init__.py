"""The command line. Each module of `COMMANDS` defines a click command named `command`."""

import logging
import os
import signal
import sys
from difflib import get_close_matches
from importlib import import_module
from pathlib import Path

import click

from boxtrail import __version__
from boxtrail.errors import describe
from boxtrail.log import log_crashes, log_path, start_log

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

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        module = COMMANDS.get(cmd_name)
        return import_module(f"boxtrail.cli.{module}").command if module else None

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not args:
            args = ["open"]
        elif args[0] not in COMMANDS and not args[0].startswith("-"):
            _refuse_mistyped_command(args[0])
            args = ["open", *args]
        return super().parse_args(ctx, args)

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        formatter.write("\n`boxtrail COMMAND --help` explains a command, with examples.\n")
        formatter.write(f"The log to attach to a report is {log_path()}\n")


def _refuse_mistyped_command(word: str) -> None:
    if word.isalpha() and not Path(word).exists():
        near = get_close_matches(word.lower(), COMMANDS, 1)
        hint = f"Did you mean `{near[0]}`?" if near else "`boxtrail --help` lists the commands."
        raise click.UsageError(f"There is no command or file named {word!r}. {hint}")


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, message="boxtrail %(version)s")
def commands() -> None:
    """Annotate video: draw a box, let a tracker follow it, correct it.

    \b
    Examples:
      boxtrail demo
      boxtrail clip.mp4
      boxtrail track clip.mp4 --box 120,80,40,90 -o clip.csv
      boxtrail export clip.mp4.boxtrail --format coco -o clip.json
    """


def main(arguments: list[str] | None = None) -> int:
    """Run a command and return its exit status. Without `arguments`, be the whole program."""
    start_log(sys.argv[1:] if arguments is None else arguments)
    if arguments is None:
        log_crashes()
        # On a busy machine, torch's threads would spend most of their time spinning for each other.
        os.environ.setdefault("GOMP_SPINCOUNT", "1000")
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # save and tidy, as for Ctrl+C
        arguments = sys.argv[1:]  # left to itself, click on Windows takes clip[1].mp4 for a pattern
    try:
        return commands.main(arguments, prog_name="boxtrail", standalone_mode=False) or 0
    except click.ClickException as error:
        message, status = " ".join(error.format_message().split()), error.exit_code
    except click.Abort:
        message, status = "Interrupted.", 130
    except Exception as error:
        message, status = describe(error), 1
    logging.getLogger("boxtrail").warning(message)
    print(f"boxtrail: {message}", file=sys.stderr)
    return status
