"""Measure what Kondo's two filters would drop from a project."""

from annotator.models import Import, Job, Project, User
from annotator.services.corpus import analysis, rows, sampling, token_cache
from annotator.services.jobs import runner
from annotator.services.jobs.payloads import Dropped, FiltersResult
from annotator.services.jobs.runner import Run
from annotator.services.results import consensus
from extractor.progress import portion
from extractor.rules import filters
from extractor.sentences import FACTOR

SAMPLE = 10_000  # Puts a share within one point either way.


def start_measuring(*, project: Project, user: User) -> Job:
    return runner.submit(project, Job.Kind.FILTERS, user=user)


def measure(run: Run[None, FiltersResult]) -> None:
    corpus = Import.objects.filter(project=run.project).corpus()
    total = corpus.sentence_total()
    sample = rows.sample(corpus, SAMPLE, sampling.new_seed())
    known = [pk for pk, label in consensus.for_project(run.project).agreed.items() if label == FACTOR]
    factors = rows.by_id(known)

    analyser = analysis.analyser(run.project)
    clues = analysis.clues(run.project)
    token_cache.tokenise_in_shards(run, analyser, sample | factors, portion(run.progress, 0, 0.9))

    def dropped_by(clues: list[str] | None, drop_short: bool) -> Dropped:
        def count(found: rows.Rows) -> int:
            return filters.passes(list(found.values()), analyser, clues=clues, drop_short=drop_short).count(
                False
            )

        return {"sentences": round(total * count(sample) / max(1, len(sample))), "factors": count(factors)}

    dropped = {
        "clue": dropped_by(clues, drop_short=False),
        "short": dropped_by(None, drop_short=True),
        "both": dropped_by(clues, drop_short=True),
    }
    run.finish(
        FiltersResult(sentences=total, factors=len(factors), is_estimate=len(sample) < total, dropped=dropped)
    )
