"""`youin restore`: fill an empty installation from a backup."""

import argparse
from pathlib import Path

from annotator.commands.console import progress_bar
from annotator.runtime import startup


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", type=Path, metavar="FILE", help="a file that youin backup wrote")
    startup.add_data_dir(parser)


def run(args: argparse.Namespace) -> None:
    startup.start_django(args.data_dir, restoring=True)
    from annotator.services.installation import restoring

    with startup.database_errors(), progress_bar("Restoring") as progress:
        manifest = restoring.restore(path=args.path, progress=progress)
    print(f"Restored the backup of {manifest['created_at']} into {startup.data_dir()}. Start Youin now.")
