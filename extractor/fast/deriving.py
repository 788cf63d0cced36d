"""Finding a fast path for a model: check a student, and teach it on the corpus for as long as that pays."""

import numpy as np

from extractor.fast.checking import FEWEST_CHECKED, Verdict, check
from extractor.fast.distilling import Course, distil, interest
from extractor.fast.passages import Source, apart
from extractor.fast.student import Student
from extractor.models.model import Model
from extractor.progress import Progress, portion

_FIRST_LESSON = 0.04
"""The share of the corpus that the full model scores for it."""
_SHORTEST_LESSON, _LONGEST_FIRST_LESSON = 3_000, 60_000
_GROWTH = 4
_DRAWN_FOR_EACH_TAUGHT = 2
_COURSE = Course(epochs=4, vector_rate=0.035, most_runs=131_071)
_LEAST_RETURN = 2
"""A lesson must be able to save the full model this many times the sentences that it costs."""


def derive(student: Student, model: Model, source: Source, progress: Progress) -> tuple[Verdict, int]:
    """The verdict that leaves the full model least to do, and how many sentences were taught in all."""
    best = check(student, model, source, portion(progress, 0, 0.1))
    first = min(max(round(_FIRST_LESSON * source.total), _SHORTEST_LESSON), _LONGEST_FIRST_LESSON)
    texts: list[str] = []
    targets = np.empty((0, 3), np.float32)
    for size, start, end in ((first, 0.1, 0.5), (_GROWTH * first, 0.5, 1)):
        if best.reason == "rare" or best.share * source.total < _LEAST_RETURN * (size + FEWEST_CHECKED):
            break
        report = portion(progress, start, end)
        new_texts, new_targets = _lesson(student, model, source, size, portion(report, 0, 0.6))
        texts, targets = texts + new_texts, np.vstack([targets, new_targets])
        student = distil(
            student,
            texts,
            targets,
            np.ones(len(texts)),
            course=_COURSE,
            seed=source.seed(),
            progress=portion(report, 0.6, 0.9),
        )
        best = min(check(student, model, source, portion(report, 0.9, 1)), best, key=lambda v: v.share)
    return best, len(texts)


def _lesson(
    student: Student, model: Model, source: Source, size: int, progress: Progress
) -> tuple[list[str], np.ndarray]:
    """Up to `size` distinct texts, leaning to those that the student is unsure of, and the model's scores."""
    drawn = list(
        {s.text: s for passage in source.take(_DRAWN_FOR_EACH_TAUGHT * size) for s in passage}.values()
    )
    chances = interest(student.predict([s.text for s in drawn], model.threshold), model.threshold)
    rows = np.argsort(np.random.default_rng(source.seed()).exponential(1 / chances))[:size]
    chosen = apart([drawn[row]] for row in np.sort(rows))
    return [s.text for s in chosen], model.predict(chosen, progress)
