"""`kingas serve`."""

from pathlib import Path

import click

from kingas_local.data_dir import data_directory
from kingas_server.core.settings import read_settings
from kingas_tools.cli.options import data_dir_option
from kingas_tools.hosting.settings import read_hosting, unknown_variables
from kingas_tools.hosting.start import run_system


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True)
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 picks a free one."
)
@data_dir_option
@click.option(
    "--workers", type=click.IntRange(1, 64), default=1, show_default=True, help="Serving processes."
)
@click.option("--domain", metavar="NAME", help="Also serve HTTPS under this name. By default KINGAS_DOMAIN.")
def serve(host: str, port: int, data_dir: Path | None, workers: int, domain: str | None) -> None:
    """Run the server, with embedded stores unless the settings name others."""
    settings, hosting = read_settings(), read_hosting(domain=domain)
    # Only a warning, since a platform may add such names, as Kubernetes does for a Service called kingas.
    for name in unknown_variables():
        click.echo(f"There is no setting {name}, so it is ignored", err=True)

    def announce(url: str) -> None:
        url = hosting.https.url if hosting.https else url
        click.echo(f"Kingas is serving at {url} (the API is described at {url}/docs)")

    run_system(settings, data_directory(data_dir), host, port, workers, click.echo, announce, hosting)
