"""`youin serve`: the web server and the workers together."""

import argparse

from annotator.commands import web


def configure(parser: argparse.ArgumentParser) -> None:
    web.configure(parser)


def run(args: argparse.Namespace) -> None:
    web.run(args, with_workers=True)
