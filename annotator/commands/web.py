"""`youin web`: the web server alone."""

import argparse
import ipaddress
import os
import signal
import socket
from typing import Any

from annotator.runtime import startup
from extractor.errors import InputError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--host", default="127.0.0.1", help="the address to listen on; 0.0.0.0 lets colleagues in"
    )
    parser.add_argument("--port", type=int, default=8000)
    parser.add_argument("--demo", action="store_true", help="add a project of fictional notes")
    startup.add_data_dir(parser)


def run(args: argparse.Namespace) -> None:
    server = prepare(args)
    for number in (signal.SIGINT, signal.SIGTERM):  # Either stops it cleanly.
        signal.signal(number, signal.default_int_handler)
    server.run()


def prepare(args: argparse.Namespace) -> Any:
    """Migrate, take the port, and say where the app is. Returns the server, ready to run."""
    address = _advertise(args.host, args.port)
    startup.start_and_migrate(args.data_dir)
    from django.conf import settings

    from annotator.runtime import webserver
    from annotator.services.accounts import invitations
    from annotator.services.imports import demo

    if args.demo:
        demo.ensure_demo()
    try:
        server = webserver.create(host=args.host, port=args.port)
    except (OSError, ValueError, OverflowError) as error:
        raise InputError(
            "Cannot listen on %(host)s, port %(port)s (%(cause)s). Try another --host or --port.",
            host=args.host,
            port=args.port,
            cause=str(error),
        ) from error

    base = settings.BASE_URL or address
    print(f"Youin is running at {base}/ with its data in {settings.DATA_DIR}. Ctrl-C stops it.", flush=True)
    if path := invitations.invite_first_administrator():
        print(f"Open this one-time link to create the first account:\n\n    {base}{path}\n", flush=True)
    return server


def _advertise(host: str, port: int) -> str:
    """The app's address. Beyond the loopback, also tell the settings, so that invitations carry it."""
    name, is_local = _host_name(host)
    address = f"http://{name}:{port}"
    if not is_local and "YOUIN_BASE_URL" not in os.environ:
        os.environ["YOUIN_BASE_URL"] = address
        os.environ.setdefault("YOUIN_ALLOWED_HOSTS", "*")  # Colleagues may know this machine by any name.
    os.environ.setdefault("YOUIN_ALLOWED_HOSTS", name)
    return address


def _host_name(host: str) -> tuple[str, bool]:
    """How a URL names the address that is listened on, and whether that is the loopback."""
    try:
        ip = ipaddress.ip_address(host)
    except ValueError:
        return host, host == "localhost"
    if ip.is_unspecified:
        return socket.gethostname(), False
    return (f"[{ip}]" if ip.version == 6 else host), ip.is_loopback
