"""Keep janome's words for each sentence, so that no worker has to tokenise it again.

MeCab's are not kept: they would double the database, to save a tenth of a millisecond a sentence.
"""

import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TypedDict

from django.db import IntegrityError, transaction

from annotator.models import Shard, Tokens
from annotator.services.corpus import rows
from annotator.services.jobs import runner, shards
from extractor.base.splits import chunks
from extractor.progress import Progress
from extractor.text.analyser import Analyser

SHARD_SENTENCES = 1000


class TokeniseShard(TypedDict):
    analyser: str
    words: Sequence[str]  # The user dictionary.
    ids: list[int]


def _is_cached(analyser: Analyser) -> bool:
    return analyser.name == "janome"


def _load_stored(analyser: Analyser, found: rows.Rows) -> rows.Rows:
    """Give the analyser what is stored for these sentences. Returns the others."""
    stored = Tokens.objects.filter(scheme=analyser.scheme, sentence__among=found)
    missing = dict(found)
    for pk, words in stored.values_list("sentence", "words"):
        analyser.import_tokens(missing.pop(pk).text, zlib.decompress(words))
    return missing


def _store(analyser: Analyser, missing: rows.Rows) -> None:
    # In order of id, or two workers with the same sentences could deadlock.
    packed = ((pk, analyser.export_tokens(missing[pk].text)) for pk in sorted(missing))
    new = [
        Tokens(sentence_id=pk, scheme=analyser.scheme, words=zlib.compress(words, 1))
        for pk, words in packed
        if words is not None
    ]
    for batch in chunks(new, SHARD_SENTENCES):
        with suppress(IntegrityError), transaction.atomic():  # One of them has been erased meanwhile.
            Tokens.objects.bulk_create(batch, ignore_conflicts=True)


@contextmanager
def using(analyser: Analyser, found: rows.Rows | None = None) -> Iterator[Callable[[rows.Rows], rows.Rows]]:
    """Inside the block the analyser knows these sentences' stored words; after it, new ones are stored.

    Gives a function that adds more sentences.
    """
    missing: rows.Rows = {}

    def add(more: rows.Rows) -> rows.Rows:
        if more and _is_cached(analyser):
            missing.update(_load_stored(analyser, more))
        return more

    add(found or {})
    yield add
    _store(analyser, missing)


def tokenise_in_shards(run: runner.Run, analyser: Analyser, found: rows.Rows, progress: Progress) -> None:
    """Have the workers tokenise the sentences that a job is about to read, and give the analyser their words."""
    if not _is_cached(analyser):
        return
    missing = _load_stored(analyser, found)

    def plan() -> Iterator[TokeniseShard]:
        for ids in chunks(missing, SHARD_SENTENCES):
            yield {"analyser": analyser.name, "words": analyser.words, "ids": ids}

    shards.in_step(run, Shard.Step.TOKENISE).delete()  # What an earlier attempt got done is stored.
    shards.split(run, Shard.Step.TOKENISE, plan)
    shards.run_all(run, Shard.Step.TOKENISE, progress)
    _load_stored(analyser, missing)


def tokenise_shard(attempt: shards.ShardRun[TokeniseShard, None]) -> None:
    analyser = Analyser(attempt.params["analyser"], attempt.params["words"])
    found = rows.by_id(attempt.params["ids"])
    with using(analyser, found):
        analyser.analyse([row.text for row in found.values()], attempt.progress)
    attempt.finish()
