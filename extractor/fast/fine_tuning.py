"""Finding a fast path for a model: check a student, and fine-tune it on the corpus for as long as that pays."""

import numpy as np

from extractor.fast.checking import CheckResult, check
from extractor.fast.distilling import DistillConfig, distil, sampling_weights
from extractor.fast.passages import CorpusSampler, isolated
from extractor.fast.student import Student
from extractor.models.model import Model
from extractor.progress import Progress, portion

_FIRST_ROUND_SHARE = 0.04
"""The share of the corpus that the full model scores for the first round of fine-tuning."""
_MIN_FIRST_ROUND, _MAX_FIRST_ROUND = 3_000, 60_000
_GROWTH = 4
_OVERSAMPLING = 2
_CONFIG = DistillConfig(epochs=4, vector_rate=0.035, max_ngrams=131_071)
_MIN_PAYOFF = 2
"""A round must be able to save the full model this many times the sentences that it costs."""


def check_and_fine_tune(
    student: Student, model: Model, sampler: CorpusSampler, progress: Progress
) -> tuple[CheckResult, int]:
    """The check that leaves the full model least to do, and how many sentences the student was fine-tuned on."""
    best = check(student, model, sampler, portion(progress, 0, 0.1))
    first = min(max(round(_FIRST_ROUND_SHARE * sampler.total), _MIN_FIRST_ROUND), _MAX_FIRST_ROUND)
    texts: list[str] = []
    targets = np.empty((0, 3), np.float32)
    for size, start, end in ((first, 0.1, 0.5), (_GROWTH * first, 0.5, 1)):
        possible_saving = (best.full_share - best.least_share) * sampler.total
        if best.reason == "rare" or possible_saving < _MIN_PAYOFF * size + best.checked:
            break
        step_progress = portion(progress, start, end)
        new_texts, new_targets = _teacher_scores(
            student, model, sampler, size, portion(step_progress, 0, 0.6)
        )
        texts, targets = texts + new_texts, np.vstack([targets, new_targets])
        student = distil(
            student,
            texts,
            targets,
            np.ones(len(texts)),
            config=_CONFIG,
            seed=sampler.seed(),
            progress=portion(step_progress, 0.6, 0.9),
        )
        result = check(student, model, sampler, portion(step_progress, 0.9, 1))
        if result.full_share <= best.full_share:
            best = result
    return best, len(texts)


def _teacher_scores(
    student: Student, model: Model, sampler: CorpusSampler, size: int, progress: Progress
) -> tuple[list[str], np.ndarray]:
    """Up to `size` distinct texts, leaning to those that the student is unsure of, and the model's scores."""
    passages = sampler.take(_OVERSAMPLING * size)
    drawn = list({s.text: s for passage in passages for s in passage}.values())
    draft = student.predict([s.text for s in drawn], model.threshold)
    chances = sampling_weights(draft.scores, model.threshold)
    rows = np.argsort(np.random.default_rng(sampler.seed()).exponential(1 / chances))[:size]
    chosen = isolated([drawn[row]] for row in np.sort(rows))
    return [s.text for s in chosen], model.predict(chosen, progress)
