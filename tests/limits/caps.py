"""Caps on a child process. Past its memory an allocation fails, and past its CPU time it is killed."""

import json
import subprocess
import sys

import psutil

MEGABYTE = 2**20


def cap(pid, *, megabytes, seconds):
    process = psutil.Process(pid)
    process.rlimit(psutil.RLIMIT_DATA, (megabytes * MEGABYTE,) * 2)
    process.rlimit(psutil.RLIMIT_CPU, (seconds,) * 2)


def run_capped(module, *arguments, megabytes, seconds):
    """The JSON that the module prints."""
    child = subprocess.Popen([sys.executable, "-m", module, *map(str, arguments)], stdout=subprocess.PIPE)
    cap(child.pid, megabytes=megabytes, seconds=seconds)
    printed, _ = child.communicate()
    assert child.returncode == 0
    return json.loads(printed)
