"""`youin worker`: a Celery worker for each lane, or for just one."""

import argparse
import os
import socket
import warnings

from annotator.runtime import startup
from annotator.runtime.supervisor import LANES, Supervisor, stop_with_parent

NICENESS = 10


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--lane", choices=LANES, help="work on one lane, in this process (default: all of them)"
    )
    parser.add_argument("--supervised", action="store_true", help=argparse.SUPPRESS)
    startup.add_data_dir(parser)


def run(args: argparse.Namespace) -> None:
    if args.supervised:
        stop_with_parent()
    if args.lane:
        _work(args)
        return
    startup.start_django(args.data_dir)
    with Supervisor() as supervisor:
        supervisor.wait()


def _work(args: argparse.Namespace) -> None:
    # Training leaves the web server a core, and the rest is spread by shards. Libraries read this when imported.
    threads = max(1, (os.cpu_count() or 1) - 1) if args.lane == "training" else 1
    os.environ.setdefault("OMP_NUM_THREADS", str(threads))
    if hasattr(os, "nice"):
        os.nice(NICENESS)
    startup.start_and_migrate(args.data_dir)  # Or it could take a job while the web server upgrades.
    from celery.exceptions import SecurityWarning

    from annotator.celery import app

    warnings.simplefilter("ignore", SecurityWarning)  # That it runs as root, which is the operator's choice.
    # The solo pool never forks: a fork after torch has started its threads can hang, and Windows has none.
    options = f"--pool=solo --queues={args.lane} --without-gossip --without-mingle --without-heartbeat"
    name = f"{args.lane}-{os.getpid()}@{socket.gethostname()}"
    app.worker_main(["--quiet", "worker", f"--hostname={name}", *options.split()])
