"""Options that several commands take."""

from pathlib import Path

import click

data_dir_option = click.option(
    "--data-dir",
    type=click.Path(path_type=Path),
    help="The embedded stores and the keys. Also KINGAS_DATA_DIR.",
)
