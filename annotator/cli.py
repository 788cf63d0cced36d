"""The `youin` command. Only the chosen command is imported, so those that need no database never load Django."""

import argparse
import importlib
import io
import os
import sys

from annotator.runtime import terminal
from extractor.errors import InputError

COMMANDS = {
    "serve": "run the web server and the workers together",
    "web": "run the web server alone",
    "worker": "run the workers alone",
    "token": "print an API token for a user",
    "password": "reset a user's password, and print a one-time link that sets a new one",
    "import": "import files and folders into a project",
    "backup": "write the whole installation to one file",
    "restore": "fill an empty installation from a backup",
    "extract": "print the factor sentences of some files",
    "train": "train one method on labelled sentences",
    "evaluate": "score a model on labelled sentences",
    "methods": "list the methods",
    "pretrain": "train word2vec and ELMo on a corpus",
}


def build_parser(chosen: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="youin", description="Find why companies' results moved.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if name == chosen:
            module = importlib.import_module(f"annotator.commands.{name}")
            module.configure(command)
            command.set_defaults(run=module.run)
    return parser


def main(arguments: list[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    args = build_parser(arguments[0] if arguments else "").parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # Windows would write CP932 to a pipe.
    try:
        return args.run(args) or 0
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (InputError, OSError) as error:
        print(f"youin: {terminal.describe(error)}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
