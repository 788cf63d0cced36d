"""`youin serve`: the web server and the workers together."""

import argparse

from annotator.commands import web
from annotator.runtime.supervisor import Supervisor


def configure(parser: argparse.ArgumentParser) -> None:
    web.configure(parser)


def run(args: argparse.Namespace) -> None:
    server = web.prepare(args)
    with Supervisor():
        server.run()
