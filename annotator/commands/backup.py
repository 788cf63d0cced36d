"""`youin backup`: write the whole installation to one file. The app may be running."""

import argparse
from pathlib import Path

from annotator.commands.console import progress_bar
from annotator.runtime import startup


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", type=Path, metavar="FILE", help="a new file, or a folder to put one in")
    startup.add_data_dir(parser)


def run(args: argparse.Namespace) -> None:
    # With no upgrade, so that a new release can back up an old one's data.
    startup.start_django(args.data_dir)
    from annotator.services.installation import backups

    with startup.database_errors(), progress_bar("Backing up") as progress:
        path = backups.back_up(path=args.path, progress=progress)
    print(path)
