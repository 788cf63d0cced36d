"""Long jobs give the same rows however their shards are shared out, repeated or cut short."""

from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from annotator.models import ExtractedSentence, Job, ScoreShard, Sentence, Shard, Tokens
from annotator.services.corpus import id_windows, token_cache
from annotator.services.extractions import job as extraction_job
from annotator.services.imports import job as import_job
from annotator.services.imports import parse, uploads, write
from annotator.services.jobs import runner, shards
from extractor.text import analyser
from tests import notes
from tests.annotator.people import run_jobs


class Killed(BaseException):
    pass


@pytest.fixture(autouse=True)
def _small_pieces(monkeypatch):
    monkeypatch.setattr(parse, "PART_SENTENCES", 12)
    monkeypatch.setattr(import_job, "BATCH_SENTENCES", 18)
    monkeypatch.setattr(extraction_job, "SHARD_SENTENCES", 25)
    monkeypatch.setattr(token_cache, "SHARD_SENTENCES", 10)


@pytest.fixture
def other_worker(monkeypatch):
    """One that takes every shard as soon as it is called."""
    monkeypatch.setattr(shards, "notify_workers", lambda job, most: shards.help_with(job.pk))


@pytest.fixture
def die_at(monkeypatch):
    """Kill the worker as it makes its nth call of a function. Gives the calls of every worker."""

    def arrange(holder, name, nth):
        calls, original = [], getattr(holder, name)

        def counted(*arguments):
            calls.append(arguments)
            if len(calls) == nth:
                raise Killed
            return original(*arguments)

        monkeypatch.setattr(holder, name, counted)
        return calls

    return arrange


def run_through_a_death(kind):
    with pytest.raises(Killed):
        run_jobs(kind)
    Job.objects.filter(state=Job.State.RUNNING).update(state=Job.State.QUEUED)
    run_jobs(kind)
    job = Job.objects.filter(kind=kind).latest("id")
    assert (job.state, job.attempts) == ("done", 2)
    assert not Shard.objects.exists()
    return job


def start_import(owner, *contents):
    files = [SimpleUploadedFile(f"{n}.jsonl", content) for n, content in enumerate(contents)]
    draft = uploads.draft_from_uploads(
        project=owner.project, user=owner.user, uploads=files, purpose="corpus"
    )
    return uploads.start_import(draft=draft, user=owner.user)


FIRST, SECOND = notes.rows(10, labelled=True), notes.rows(5, seed=1)
FILES = [notes.jsonl(FIRST), b"\xff\xfe\x00", notes.jsonl(FIRST[:12] + SECOND)]
TOTALS = {"documents": 15, "sentences": 90, "labels": 60, "duplicates": 2, "failed_files": 1}


def assert_imported(owner, job):
    job.refresh_from_db()
    assert {name: job.result[name] for name in TOTALS} == TOTALS
    assert owner.texts() == [row["text"] for row in FIRST + SECOND]
    assert not [path for path in owner.project.folder.glob("uploads/**/*") if path.is_file()]


def test_files_read_by_another_worker_are_written_in_order(owner, other_worker):
    job = start_import(owner, *FILES)
    run_jobs(Job.Kind.IMPORT)
    assert_imported(owner, job)


@pytest.mark.parametrize("is_helped", [False, True])
@pytest.mark.parametrize("nth", range(1, 6))
def test_an_import_goes_on_from_its_last_batch(owner, die_at, is_helped, nth, request):
    if is_helped:
        request.getfixturevalue("other_worker")
    batches = die_at(write.BatchWriter, "write", nth)
    start_import(owner, *FILES)
    assert_imported(owner, run_through_a_death(Job.Kind.IMPORT))
    assert sum(len(batch) for _, batch, _ in batches) == 17 + len(batches[nth - 1][1])


def test_a_reader_goes_on_from_its_last_part(owner, other_worker, die_at):
    documents = die_at(parse, "prepare_document", 6)
    start_import(owner, *FILES)
    assert_imported(owner, run_through_a_death(Job.Kind.IMPORT))
    assert len(documents) == 17 + 2


def test_parts_that_another_worker_left_just_before_the_claim_are_written(owner, die_at, monkeypatch):
    die_at(parse, "prepare_document", 6)
    claimed = shards.claimed

    def claim_after_another(wanted):
        monkeypatch.setattr(shards, "claimed", claimed)
        with pytest.raises(Killed):
            shards.run_one(wanted)
        return claimed(wanted)

    monkeypatch.setattr(shards, "claimed", claim_after_another)
    job = start_import(owner, *FILES)
    run_jobs(Job.Kind.IMPORT)
    assert_imported(owner, job)


def test_a_file_on_one_machine_is_left_alone_by_the_others(empty_project, tmp_path, monkeypatch):
    (path := tmp_path / "notes.jsonl").write_bytes(FILES[0])
    free = []

    def call_another_machine(job, most):
        with monkeypatch.context() as elsewhere:
            elsewhere.setattr(shards.socket, "gethostname", lambda: "elsewhere")
            free.extend(shards.claimable(Shard.objects.all()))

    monkeypatch.setattr(shards, "notify_workers", call_another_machine)
    draft = uploads.draft_from_paths(project=empty_project, paths=[path], purpose="corpus")
    runner.run(uploads.start_import(draft=draft, user=None, send=False).pk)
    assert (free, Sentence.objects.count()) == ([], 60)


def test_an_extraction_goes_on_with_the_shards_that_are_left(trained, owner, die_at):
    scored = die_at(extraction_job, "score_shard", 4)
    owner.post("extractions/", 202)
    run_through_a_death(Job.Kind.EXTRACT)
    (extraction,) = owner.get("extractions/")["results"]
    assert (extraction["sentence_count"], extraction["extracted_count"]) == (120, 40)
    assert (len(scored), ScoreShard.objects.count(), ExtractedSentence.objects.count()) == (7, 6, 40)


def test_a_shard_whose_worker_was_given_up_for_dead_counts_once(trained, owner, monkeypatch):
    def stall_and_come_back(job, most):
        with shards.claimed(Shard.objects.all()) as slow:
            Shard.objects.update(heartbeat_at=timezone.now() - timedelta(minutes=5))
            shards.help_with(job.pk)
            with pytest.raises(runner.Interrupted):
                extraction_job.score_shard(slow)

    monkeypatch.setattr(shards, "notify_workers", stall_and_come_back)
    assert owner.run("extractions/")["result"]["extracted"] == ExtractedSentence.objects.count() == 40


def test_a_shard_that_kills_every_worker_fails_its_job(trained, owner, monkeypatch):
    monkeypatch.setattr(
        shards, "notify_workers", lambda *_: Shard.objects.update(attempts=runner.MAX_ATTEMPTS)
    )
    assert "run out of memory" in owner.run("extractions/", "failed")["error"]
    assert owner.get("extractions/")["results"] == []


def test_a_cancelled_job_gets_no_more_shards_done(trained, owner, monkeypatch):
    def cancel_then_join(job, most):
        runner.cancel(job=job)
        shards.help_with(job.pk)

    monkeypatch.setattr(shards, "notify_workers", cancel_then_join)
    owner.run("extractions/", "cancelled")
    assert not ScoreShard.objects.exists()
    assert not Shard.objects.exists()


def test_a_sentence_is_tokenised_once_for_each_dictionary(trained, owner, monkeypatch):
    tokenised, original = [], analyser._tokeniser
    monkeypatch.setattr(
        analyser, "_tokeniser", lambda *how: lambda t: tokenised.append(t) or original(*how)(t)
    )

    def work_in_a_new_process():
        analyser._token_cache.cache_clear()
        tokenised.clear()
        owner.run("models/", method="tfidf-lr")
        return owner.run("extractions/")["result"]["extracted"], set(tokenised) & set(owner.texts())

    work_in_a_new_process()
    assert work_in_a_new_process() == (40, set())
    owner.call("put", "dictionary/", 200, file=SimpleUploadedFile("words.txt", "精密部品".encode()))
    assert len(work_in_a_new_process()[1]) >= 40


def test_stored_words_are_erased_with_their_sentences(trained, owner):
    assert Tokens.objects.exists()
    for source in trained.import_set.all():
        owner.call("delete", f"/imports/{source.pk}/", 202)
    run_jobs(Job.Kind.PURGE)
    assert not Tokens.objects.exists()


@pytest.mark.parametrize(
    "scope", [{}, {"q": "精密部品"}, {"factors": True}, {"score_from": 0.5}, {"label": "wrong"}]
)
def test_a_search_finds_the_same_in_windows(trained, owner, monkeypatch, scope):
    owner.run("extractions/")
    whole = owner.get("sentences/", **scope), owner.rows("sentences/export.jsonl", **scope)
    for source in trained.import_set.all():
        runner.submit(trained, Job.Kind.INDEX, {"import_id": source.pk})
    monkeypatch.setattr(shards, "notify_workers", lambda job, most: shards.help_with(job.pk))
    run_jobs(Job.Kind.INDEX)
    monkeypatch.setattr(id_windows, "FIRST_WINDOW", 5)
    monkeypatch.setattr(id_windows, "LONGEST_WINDOW", 17)
    assert whole[1]
    assert (owner.get("sentences/", **scope), owner.rows("sentences/export.jsonl", **scope)) == whole
