"""Which function does each kind of job and each step of shards, and in which lane."""

from collections.abc import Callable
from typing import Any, NamedTuple

from django.utils.module_loading import import_string

from annotator.models import Job, Shard

Kind, Lane, Step = Job.Kind, Job.Lane, Shard.Step


class Handler(NamedTuple):
    work: Job.Kind | Shard.Step
    lane: Job.Lane
    path: (
        str  # Below `annotator.services`. Not imported: the web process never loads what only a worker needs.
    )

    def load(self) -> Callable[[Any], None]:
        return import_string(f"annotator.services.{self.path}")


HANDLERS = [
    Handler(Kind.IMPORT, Lane.FILES, "imports.job.run_import"),
    Handler(Kind.INDEX, Lane.FILES, "corpus.search_index.build_index"),
    Handler(Kind.PURGE, Lane.FILES, "erasure.purge.run_purge"),
    Handler(Kind.ERASE_COMPANY, Lane.FILES, "erasure.purge.run_purge"),
    Handler(Kind.DELETE_PROJECT, Lane.FILES, "erasure.project.run_deletion"),
    Handler(Kind.REFILL, Lane.QUEUE, "learning.refill_job.refill"),
    Handler(Kind.CLUES, Lane.SCORING, "projects.clues.find_candidates"),
    Handler(Kind.FILTERS, Lane.SCORING, "projects.filters.measure"),
    Handler(Kind.EXTRACT, Lane.SCORING, "extractions.job.extract"),
    Handler(Kind.CAUSES, Lane.SCORING, "extractions.cause_job.find_causes"),
    Handler(Kind.SINGLE_CAUSES, Lane.SCORING, "learning.single_causes.find"),
    Handler(Kind.ASSESS, Lane.SCORING, "learning.measure_jobs.assess"),
    Handler(Kind.DISPUTES, Lane.SCORING, "learning.measure_jobs.find_disputes"),
    Handler(Kind.EVALUATE, Lane.SCORING, "gold_sets.evaluate.evaluate"),
    Handler(Kind.TRAIN, Lane.TRAINING, "learning.train_jobs.train"),
    Handler(Kind.AUTOMATIC, Lane.TRAINING, "learning.train_jobs.train"),
    Handler(Kind.SIMILARITY, Lane.TRAINING, "learning.train_jobs.train"),
    Handler(Kind.MIXED, Lane.TRAINING, "learning.train_jobs.train"),
    Handler(Kind.STARTER, Lane.TRAINING, "learning.starter_job.adopt"),
    Handler(Kind.TRAIN_CAUSES, Lane.TRAINING, "learning.cause_training.train"),
    Handler(Kind.KEYWORDS, Lane.SHARDS, "companies.keywords.find_keywords"),
    Handler(Step.READ, Lane.SHARDS, "imports.read.read_shard"),
    Handler(Step.INDEX, Lane.SHARDS, "corpus.search_index.index_shard"),
    Handler(Step.TOKENISE, Lane.SHARDS, "corpus.token_cache.tokenise_shard"),
    Handler(Step.SCORE, Lane.SHARDS, "extractions.job.score_shard"),
    Handler(Step.CAUSES, Lane.SHARDS, "extractions.cause_job.read_shard"),
]


def handler_for(work: Job.Kind | Shard.Step) -> Handler:
    # By identity, since a kind and a step that are spelt alike are equal.
    return next(handler for handler in HANDLERS if handler.work is work)
