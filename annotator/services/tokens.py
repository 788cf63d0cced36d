"""Keep janome's words for each sentence, so that no worker has to tokenise it again.

MeCab's are not kept: they would double the database, to save a tenth of a millisecond a sentence.
"""

import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from django.db import IntegrityError, transaction

from annotator.models import Shard, Tokens
from annotator.selectors import rows
from annotator.services import jobs, shards
from extractor.base.splits import chunks
from extractor.progress import Progress
from extractor.text.analyser import Analyser

SHARD_SENTENCES = 1000


def _is_worth_keeping(analyser: Analyser) -> bool:
    return analyser.name == "janome"


def _recall(analyser: Analyser, found: rows.Rows) -> rows.Rows:
    """Give the analyser what is stored for these sentences. Returns the others."""
    stored = Tokens.objects.filter(scheme=analyser.scheme, sentence__among=found)
    missing = dict(found)
    for pk, words in stored.values_list("sentence", "words"):
        analyser.remember(missing.pop(pk).text, zlib.decompress(words))
    return missing


def _store(analyser: Analyser, missing: rows.Rows) -> None:
    # In order of id, or two workers with the same sentences could deadlock.
    packed = ((pk, analyser.remembered(missing[pk].text)) for pk in sorted(missing))
    new = [
        Tokens(sentence_id=pk, scheme=analyser.scheme, words=zlib.compress(words, 1))
        for pk, words in packed
        if words is not None
    ]
    for batch in chunks(new, SHARD_SENTENCES):
        with suppress(IntegrityError), transaction.atomic():  # One of them has been erased meanwhile.
            Tokens.objects.bulk_create(batch, ignore_conflicts=True)


@contextmanager
def kept(analyser: Analyser, found: rows.Rows | None = None) -> Iterator[Callable[[rows.Rows], rows.Rows]]:
    """Inside the block the analyser knows these sentences' stored words; after it, new ones are stored.

    Gives a function that adds more sentences.
    """
    missing: rows.Rows = {}

    def keep(more: rows.Rows) -> rows.Rows:
        if more and _is_worth_keeping(analyser):
            missing.update(_recall(analyser, more))
        return more

    keep(found or {})
    yield keep
    _store(analyser, missing)


def prepare(run: jobs.Run, analyser: Analyser, found: rows.Rows, progress: Progress) -> None:
    """Have the workers tokenise the sentences that a job is about to read, and give the analyser their words."""
    if not _is_worth_keeping(analyser):
        return
    missing = _recall(analyser, found)

    def plan() -> Iterator[dict[str, Any]]:
        for ids in chunks(missing, SHARD_SENTENCES):
            yield {"analyser": analyser.name, "words": analyser.words, "ids": ids}

    shards.of(run, Shard.Step.TOKENISE).delete()  # What an earlier attempt got done is stored.
    shards.split(run, Shard.Step.TOKENISE, plan)
    shards.see_through(run, Shard.Step.TOKENISE, progress)
    _recall(analyser, missing)


def tokenise_shard(attempt: shards.ShardRun) -> None:
    analyser = Analyser(attempt.params["analyser"], attempt.params["words"])
    found = rows.by_id(attempt.params["ids"])
    with kept(analyser, found):
        analyser.analyse([row.text for row in found.values()], attempt.progress)
    attempt.finish()
