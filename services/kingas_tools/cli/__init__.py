"""The `kingas` command."""

import os
import signal
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import click

from kingas_domain.errors import UserError
from kingas_domain.text import harmless_line

# A command's module is imported only when it runs, so that checking a record does not load the server.
_MODULES = {
    name: name for name in ("serve", "demo", "play", "verify", "replay", "settle", "audit", "reconcile")
}
_MODULES |= {
    "analyse": "analyse",
    "screen": "screen",
    "migrate": "operate",
    "rebuild": "operate",
    "project": "operate",
    "keys": "operate",
    "backup": "backup",
    "restore": "backup",
    "after-restore": "operate",
    "install": "install",
    "uninstall": "install",
    "doctor": "doctor",
}
# All that the distribution kingas-client has. The others need the server or the solver.
_LIGHT = ("play", "verify", "replay", "settle", "audit", "reconcile")
_IS_WHOLE = find_spec("kingas_server") is not None
# Windows has no name for it.
_SIGPIPE = 13


def _lacking(name: str) -> click.Command:
    @click.command(name, add_help_option=False, context_settings={"ignore_unknown_options": True})
    @click.argument("arguments", nargs=-1)
    def lacking(arguments: object) -> None:
        """Needs the full install."""
        raise UserError(
            f"`kingas {name}` is not part of kingas-client. Install the whole of Kingas in its place: "
            'pip uninstall kingas-client, and then pip install "git+URL" without #subdirectory.'
        )

    return lacking


@contextmanager
def _exit_statuses() -> Iterator[None]:
    """Keep status 1 for a verdict. Python gives it to a crash, and Click to Ctrl-C and to a closed pipe."""
    try:
        yield
    except (click.ClickException, click.exceptions.Exit):
        raise
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
    except BrokenPipeError:
        # Python flushes standard output once more as it exits, and would complain of the pipe.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        sys.exit(128 + _SIGPIPE)
    except Exception as error:
        expected = isinstance(error, UserError | OSError)
        lines = [f"kingas: {error}"] if expected else traceback.format_exc().splitlines()
        with suppress(OSError):
            click.echo("\n".join(map(harmless_line, lines)), err=True)
        sys.exit(2)


class _LazyGroup(click.Group):
    @_exit_statuses()
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        return super().parse_args(ctx, args)

    @_exit_statuses()
    def invoke(self, ctx: click.Context) -> Any:
        return super().invoke(ctx)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        module = _MODULES.get(cmd_name)
        if module and not _IS_WHOLE and cmd_name not in _LIGHT:
            return _lacking(cmd_name)
        return getattr(import_module(f"{__name__}.{module}"), cmd_name.replace("-", "_")) if module else None


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="kingas" if _IS_WHOLE else "kingas-client")
def kingas() -> None:
    """A server for the Lithuanian card game Kingas, and the tools to check it."""


@_exit_statuses()
def main() -> None:
    kingas(prog_name="kingas")
