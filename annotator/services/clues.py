"""A project's clue expressions: find candidates by bootstrapping, and accept or reject them."""

from django.db import transaction

from annotator.models import Clue, Import, Job, Project, User
from annotator.selectors import language, rows
from annotator.services import jobs, learning, queue, tokens
from extractor.errors import InputError
from extractor.progress import portion
from extractor.rules.bootstrap import SEEDS, bootstrap_clues
from extractor.rules.clues import split_clue
from extractor.text.normalise import normalise

SAMPLE = {"janome": 40_000, "mecab": 200_000}  # About a minute's work with either.
MAX_CLUES = 5000


def start_search(*, project: Project, user: User, source: str, seeds: list[str]) -> Job:
    (learning.require_reference if source == Import.Purpose.REFERENCE else learning.require_corpus)(project)
    return jobs.submit(
        project=project, kind=Job.Kind.CLUES, user=user, source=source, seeds=seeds or list(SEEDS)
    )


def find_candidates(run: jobs.Run) -> None:
    project, params = run.project, run.job.params
    imports = Import.objects.filter(project=project, status=Import.Status.READY, purpose=params["source"])
    sample = rows.sample(imports, SAMPLE[project.analyser], learning.new_seed())
    analyser = language.analyser(project)
    tokens.prepare(run, analyser, sample, portion(run.progress, 0, 0.5))
    sentences = list(sample.values())
    candidates = bootstrap_clues(
        sentences,
        analyser,
        seeds=params["seeds"],
        rejected=language.clues(project, Clue.State.REJECTED),
        progress=portion(run.progress, 0.5, 1),
    )
    accepted = set(language.clues(project))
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
        run.finish(sentences=len(sentences), proposed=Clue.objects.filter(project=project).count() - before)


def _filed_under(clue: str, accepted: set[str]) -> str:
    """An accepted 低迷 covers が低迷 already, and only gains its examples."""
    bare = split_clue(clue)[1]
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
    queue.redraw_cards(clue.project)
    if clue.project.clue_filter:
        queue.refresh(project=clue.project)
