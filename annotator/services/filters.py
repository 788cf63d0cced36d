"""Measure what Kondo's two filters would drop from a project."""

from annotator.models import Import, Job, Project, User
from annotator.selectors import consensus, language, rows
from annotator.services import jobs, learning, tokens
from extractor.progress import portion
from extractor.rules import filters
from extractor.sentences import FACTOR

SAMPLE = 10_000  # Puts a share within one point either way.


def start_measuring(*, project: Project, user: User) -> Job:
    return jobs.submit(project=project, kind=Job.Kind.FILTERS, user=user)


def measure(run: jobs.Run) -> None:
    corpus = Import.objects.filter(project=run.project).corpus()
    total = corpus.sentence_total()
    sample = rows.sample(corpus, SAMPLE, learning.new_seed())
    known = [pk for pk, label in consensus.of(run.project).agreed.items() if label == FACTOR]
    factors = rows.by_id(known)

    analyser, clues = language.analyser(run.project), language.clues(run.project)
    tokens.prepare(run, analyser, sample | factors, portion(run.progress, 0, 0.9))
    dropped = {}
    for name, with_clues, short in (("clue", clues, False), ("short", None, True), ("both", clues, True)):
        lost = [
            filters.passes(list(group.values()), analyser, clues=with_clues, drop_short=short).count(False)
            for group in (sample, factors)
        ]
        dropped[name] = {"sentences": round(total * lost[0] / max(1, len(sample))), "factors": lost[1]}
    run.finish(sentences=total, factors=len(factors), is_estimate=len(sample) < total, dropped=dropped)
