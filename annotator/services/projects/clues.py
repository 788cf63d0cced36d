"""A project's clue expressions: find candidates by bootstrapping, and accept or reject them."""

from django.db import transaction

from annotator.models import Clue, Import, Job, Project, User
from annotator.services.corpus import analysis, rows, sampling, token_cache
from annotator.services.corpus.checks import require_corpus, require_reference
from annotator.services.jobs import runner
from annotator.services.jobs.payloads import CluesParams, CluesResult
from annotator.services.jobs.runner import Run
from annotator.services.labelling import queue
from extractor.errors import InputError
from extractor.progress import portion
from extractor.rules.bootstrap import SEEDS, bootstrap_clues
from extractor.rules.clues import split_clue
from extractor.text.normalise import normalise

SAMPLE = {"janome": 40_000, "mecab": 200_000}  # About a minute's work with either.
MAX_CLUES = 5000


def start_search(*, project: Project, user: User, source: str, seeds: list[str]) -> Job:
    if source == Import.Purpose.REFERENCE:
        require_reference(project)
    else:
        require_corpus(project)
    params = CluesParams(source=source, seeds=seeds or list(SEEDS))
    return runner.submit(project, Job.Kind.CLUES, params, user=user)


def find_candidates(run: Run[CluesParams, CluesResult]) -> None:
    project, params = run.project, run.params
    imports = Import.objects.filter(project=project, status=Import.Status.READY, purpose=params["source"])
    sample = rows.sample(imports, SAMPLE[project.analyser], sampling.new_seed())
    analyser = analysis.analyser(project)
    token_cache.tokenise_in_shards(run, analyser, sample, portion(run.progress, 0, 0.5))
    sentences = list(sample.values())
    candidates = bootstrap_clues(
        sentences,
        analyser,
        seeds=params["seeds"],
        rejected=analysis.clues(project, Clue.State.REJECTED),
        progress=portion(run.progress, 0.5, 1),
    )
    accepted = set(analysis.clues(project))
    for_review = {_filed_under(found.clue, accepted): found for found in candidates}
    with run.writing():
        before = Clue.objects.filter(project=project).count()
        Clue.objects.bulk_create(
            (
                Clue(
                    project=project,
                    text=text,
                    state=Clue.State.PROPOSED,
                    entropy=found.entropy,
                    count=found.count,
                    examples=found.examples,
                )
                for text, found in for_review.items()
            ),
            update_conflicts=True,  # A clue that has been judged keeps its state, and gains examples.
            unique_fields=["project", "text"],
            update_fields=["entropy", "count", "examples"],
        )
        proposed = Clue.objects.filter(project=project).count() - before
        run.finish({"sentences": len(sentences), "proposed": proposed})


def _filed_under(clue: str, accepted: set[str]) -> str:
    """An accepted 低迷 covers が低迷 already, and only gains its examples."""
    _, bare = split_clue(clue)
    return bare if bare in accepted and clue not in accepted else clue


@transaction.atomic
def add(*, project: Project, text: str) -> Clue:
    if Clue.objects.filter(project=project).count() >= MAX_CLUES:
        raise InputError("A project holds up to %(limit)s clue expressions.", limit=MAX_CLUES)
    text = normalise(text)
    if not 2 <= len(text) <= 50:
        raise InputError("A clue expression has 2 to 50 characters.")
    clue, _ = Clue.objects.get_or_create(project=project, text=text, defaults={"state": Clue.State.PROPOSED})
    judge(clue=clue, state=Clue.State.ACCEPTED)
    return clue


@transaction.atomic
def judge(*, clue: Clue, state: str) -> None:
    clue.state = state
    clue.save(update_fields=["state"])
    queue.invalidate_cards(clue.project)
    if clue.project.clue_filter:
        queue.request_refill(project=clue.project)
