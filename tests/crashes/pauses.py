"""Hold real processes still in the middle of their work, so that a crash lands there on any machine.

The test arms a point by writing how many threads may wait at it. Each that arrives leaves a mark, and waits until the
point is disarmed.
"""

import functools
import itertools
import os
import threading
import time
from pathlib import Path

from django.apps import AppConfig

from tests.server import wait_for

VARIABLE = "YOUIN_TEST_PAUSES"


class Points:
    def __init__(self, folder):
        self.folder = Path(folder)

    def arm(self, point, places=1):
        (self.folder / "new").write_text(str(places))
        (self.folder / "new").replace(self.folder / point)

    def wait_until_taken(self, point):
        wait_for(lambda: not self._has_room(point), 600)

    def release_all(self):
        for path in self.folder.iterdir():
            path.unlink()

    def arrive(self, point):
        if self._has_room(point):
            (self.folder / f"{point}.{os.getpid()}.{threading.get_ident()}").touch()
            while (self.folder / point).exists():
                time.sleep(0.05)

    def _has_room(self, point):
        try:
            return len(list(self.folder.glob(f"{point}.*"))) < int((self.folder / point).read_text())
        except FileNotFoundError:
            return False


class Pauses(AppConfig):
    name = "tests.crashes"

    def ready(self):
        from annotator.models import Shard
        from annotator.services.imports import job, write
        from annotator.services.jobs import shards
        from annotator.services.labelling import labels
        from annotator.services.results import export
        from extractor.models import storage

        points = Points(os.environ[VARIABLE])

        def pause_after(holder, name, point, when=lambda *_: True):
            original = getattr(holder, name)

            @functools.wraps(original)
            def pausing(*arguments, **options):
                result = original(*arguments, **options)
                if when(*arguments):
                    points.arrive(point)
                return result

            setattr(holder, name, pausing)

        def is_a_later_shard(step, _, shard):
            return Shard.objects.filter(job=shard.job, step=step, state=Shard.State.DONE).exists()

        def sentence_rows(results, original=export.sentence_rows):
            yield from itertools.islice(rows := original(results), 2000)
            points.arrive("export")
            yield from rows

        pause_after(labels, "save", "labelling")  # Committed, and not yet acknowledged.
        pause_after(write.BatchWriter, "write", "import")  # One batch of the first file is in.
        pause_after(storage, "replace_file", "training")  # The weights are on disk, without their manifest.
        for point, step in (("extraction", Shard.Step.SCORE), ("causes", Shard.Step.CAUSES)):
            # It has just been claimed.
            pause_after(shards.ShardRun, "__init__", point, functools.partial(is_a_later_shard, step))
        export.sentence_rows = sentence_rows
        job.BATCH_SENTENCES = 3000  # So that a small file takes several.
