"""The processes of an installation, and the small disk that they share."""

import os
import signal
import subprocess
from contextlib import suppress

import psutil

from tests.server import wait_for

IS_ROOT = os.getuid() == 0


def is_gone(process):
    with suppress(psutil.NoSuchProcess):
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    return True


def kill_all(processes):
    """kill -9, with all of them frozen first, so that none can react to the death of another."""
    for number in (signal.SIGSTOP, signal.SIGKILL):
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.send_signal(number)
    wait_for(lambda: all(map(is_gone, processes)))


class Part:
    """A program that has started once its log holds `ready` once more."""

    def __init__(self, command, log, ready="", environment=None, stop_signal=signal.SIGINT):
        self.command, self.log, self.ready = list(map(str, command)), log, ready
        self.environment, self.stop_signal = environment, stop_signal
        self.process = None
        log.touch()

    @property
    def is_alive(self):
        return self.process is not None and self.process.poll() is None

    def said(self):
        return self.log.read_text(errors="replace")

    def start(self):
        before = len(self.said())
        with self.log.open("a") as log:
            self.process = subprocess.Popen(self.command, env=self.environment, stdout=log, stderr=log)
        wait_for(lambda: self.ready in self.said()[before:] or not self.is_alive)
        assert self.is_alive, self.said()

    def family(self):
        """Its own process, and then all that it has started."""
        first = psutil.Process(self.process.pid)
        return [first, *first.children(recursive=True)]

    def kill(self):
        self.process.send_signal(signal.SIGSTOP)  # Or it could start a child after they were listed.
        kill_all(self.family())
        self.process.wait()

    def stop(self):
        if self.is_alive:
            self.process.send_signal(self.stop_signal)
            try:
                self.process.wait(20)
            except subprocess.TimeoutExpired:
                self.kill()


class Disk:
    """A tmpfs that exists only for commands that start with `enter`, and vanishes with them.

    Where the system allows no mount of one's own, it is a plain folder, which cannot be filled.
    """

    MEGABYTES = 800

    def __init__(self, folder):
        self.folder = folder
        folder.mkdir()
        own_user = [] if IS_ROOT else ["--map-current-user", "--keep-caps"]
        script = f"mount -t tmpfs -o size={self.MEGABYTES}m tmpfs {folder} && echo mounted && read -r _"
        command = ["unshare", "--mount", *own_user, "sh", "-c", script]
        self._holder = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.can_fill = bool(self._holder.stdout.readline())
        same_user = [] if IS_ROOT else ["--user", "--preserve-credentials"]
        enter = ["nsenter", f"--target={self._holder.pid}", "--mount", *same_user]
        self.enter = enter if self.can_fill else []

    def run(self, *command, **options):
        done = subprocess.run([*self.enter, *map(str, command)], capture_output=True, text=True, **options)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def fill(self):
        assert self.can_fill
        self.run("sh", "-c", f"cat /dev/zero >> {self.folder}/ballast || true")

    def free(self):
        self.run("rm", "-f", self.folder / "ballast")

    def close(self):
        self._holder.communicate()
