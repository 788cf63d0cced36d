#!/usr/bin/env python
"""Run a `youin` command, or any of Django's own."""

import sys

from annotator import cli
from annotator.runtime import startup, terminal
from extractor.errors import InputError

if __name__ == "__main__":
    if sys.argv[1:2] and sys.argv[1] in cli.COMMANDS:
        sys.exit(cli.main())
    try:
        startup.start_django()
    except InputError as error:
        sys.exit(f"youin: {terminal.describe(error)}")
    from django.core.management import execute_from_command_line

    execute_from_command_line()
