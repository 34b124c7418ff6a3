"""The `kingas` command."""

import sys
from importlib import import_module

import click

from kingas_domain.errors import UserError

# Each is loaded only when it is run, so that checking a record does not wait for the server's imports.
_MODULES = {
    "serve": "serve",
    "demo": "demo",
    "play": "play",
    "verify": "verify",
    "replay": "replay",
    "settle": "settle",
    "audit": "audit",
    "reconcile": "reconcile",
    "migrate": "operate",
    "rebuild": "operate",
    "keys": "operate",
    "backup": "backup",
    "restore": "backup",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        command: click.Command = getattr(import_module(f"{__name__}.{_MODULES[cmd_name]}"), cmd_name)
        return command


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="kingas")
def kingas() -> None:
    """A server for the Lithuanian card game Kingas, and the tools to check it."""


def main() -> None:
    try:
        kingas(prog_name="kingas")
    except UserError as error:
        from kingas_tools.terminal import harmless

        click.echo(f"kingas: {harmless(str(error))}", err=True)
        sys.exit(2)
