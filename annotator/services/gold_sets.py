"""Freeze a project's labels into a gold set."""

import hashlib
import os
import uuid
from collections import Counter
from typing import BinaryIO

import numpy as np
import orjson
from django.db import transaction
from django.db.models import Max

from annotator.errors import Conflict
from annotator.models import GoldSet, Project, User
from annotator.selectors import consensus, rows
from annotator.services import queue
from extractor.errors import InputError
from extractor.sentences import LABELS


def freeze(*, project: Project, user: User) -> GoldSet:
    found = consensus.of(project)
    if not found.agreed:
        raise InputError("There are no labels to freeze yet.")
    labelled = found.labelled_rows(sorted(found.agreed))
    content = b"".join(
        orjson.dumps(row.as_row()) + b"\n" for row in rows.DocumentNames().apply(labelled).values()
    )
    counts = Counter(row.label for row in labelled.values())
    gold = GoldSet(
        project=project,
        user=user,
        counts={label: counts[label] for label in LABELS},
        conflicts=len(found.conflicts),
        sha256=hashlib.sha256(content).hexdigest(),
        file_name=f"{uuid.uuid4().hex}.jsonl",
        sentence_ids=np.fromiter(labelled, "<i8").tobytes(),
    )
    gold.path.parent.mkdir(parents=True, exist_ok=True)
    with gold.path.open("wb") as file:  # On disk before any row names it.
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    with transaction.atomic():
        queue.lock(project)
        gold.number = project.goldset_set.aggregate(newest=Max("number", default=0))["newest"] + 1
        gold.save()
    return gold


def open_file(gold: GoldSet) -> BinaryIO:
    if gold.is_withdrawn:
        raise Conflict("This gold set has been withdrawn, because some of its text was erased.")
    return gold.path.open("rb")
