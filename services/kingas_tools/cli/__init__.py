"""The `kingas` command."""

import sys
from importlib import import_module

import click

from kingas_domain.errors import UserError
from kingas_domain.text import harmless

# A command's module is imported only when it runs, so that checking a record does not load the server.
_MODULES = {
    name: name for name in ("serve", "demo", "play", "verify", "replay", "settle", "audit", "reconcile")
}
_MODULES |= {
    "migrate": "operate",
    "rebuild": "operate",
    "keys": "operate",
    "backup": "backup",
    "restore": "backup",
}


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        module = _MODULES.get(cmd_name)
        return getattr(import_module(f"{__name__}.{module}"), cmd_name) if module else None


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="kingas")
def kingas() -> None:
    """A server for the Lithuanian card game Kingas, and the tools to check it."""


def main() -> None:
    try:
        kingas(prog_name="kingas")
    except UserError as error:
        click.echo(f"kingas: {harmless(str(error))}", err=True)
        sys.exit(2)
