"""The product's settings, with views that show what the web server does, and as much patience as a test asks for."""

import os

from annotator.runtime.webserver import bodies, server
from annotator.settings import *  # noqa: F403

ROOT_URLCONF = "tests.installation.probes.urls"
bodies.SILENT_SECONDS = int(os.environ["SILENT_SECONDS"])
server.PROCESSES = 1  # So that one process sees every request, and they compete for its threads.
bodies.MAX_BYTES = 100 * 2**20
