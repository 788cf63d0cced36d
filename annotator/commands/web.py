"""`youin web`: the web server alone."""

import argparse
from contextlib import nullcontext
from pathlib import Path

from annotator.runtime import startup
from annotator.runtime.supervisor import Supervisor
from annotator.runtime.webserver import ports, server, site


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--host", default="127.0.0.1", help="the address to listen on; 0.0.0.0 lets colleagues in, over TLS")
    add("--port", type=int, default=8000)
    add("--certificate", type=Path, metavar="FILE", help="serve TLS with this PEM certificate and its chain")
    add("--key", type=Path, metavar="FILE", help="the certificate's private key")
    add("--demo", action="store_true", help="add a project of fictional notes, with its results")
    startup.add_data_dir(parser)


def run(args: argparse.Namespace, *, with_workers: bool = False) -> None:
    with ports.reserve(args.host, args.port) as port:
        startup.prepare_data_dir(args.data_dir)
        where = site.configure(args.host, port, args.certificate, args.key)
        greeting = where.greeting(_prepare_database(args))
        startup.remember_url(where.url)
        with Supervisor() if with_workers else nullcontext():
            server.run(
                port,
                where.certificate,
                with_workers=with_workers,
                when_ready=lambda: print(greeting, flush=True),
            )


def _prepare_database(args: argparse.Namespace) -> str | None:
    """The path of the link to the first account, if there is none yet."""
    startup.start_and_migrate(args.data_dir)
    from django.db import connection

    from annotator.services.accounts import invitations

    if args.demo:
        from annotator.services.imports import demo

        demo.ensure_demo()
    path = invitations.invite_first_administrator()
    connection.close()  # Another process answers the requests.
    return path
