"""A project's validation labels, and how a model does on them when it is used as an extraction would use it."""

from collections import OrderedDict

import numpy as np

from annotator.models import Project, TrainedModel
from annotator.services.corpus import analysis, rows, token_cache
from annotator.services.learning import aims, model_store
from extractor import metrics, validation
from extractor.metrics import PrecisionRecallPoint
from extractor.models.decision import decide
from extractor.models.model import Model
from extractor.progress import Progress, silent
from extractor.rules import filters
from extractor.sentences import FACTOR, LABELS

MIN_PER_CLASS = 10  # As the paired test needs. Fewer would choose a threshold by chance.
REMEMBERED_MODELS = 24

# A model never changes, so a worker has it read each sentence once. By folder name, then by sentence id.
_remembered: OrderedDict[str, dict[int, np.ndarray]] = OrderedDict()


class ValidationSet:
    """Scores are (sentences, 3). A sentence that the project's filters drop has no chance of being a factor."""

    def __init__(self, project: Project, labelled: rows.Rows) -> None:
        self.ids = list(labelled)
        self.truth = [str(row.label) for row in labelled.values()]
        self.is_factor = np.array([label == FACTOR for label in self.truth], bool)
        self.passes = np.ones(len(labelled), bool)
        if project.clue_filter or project.short_filter:
            analyser, clues = analysis.analyser(project), analysis.filter_clues(project)
            with token_cache.using(analyser, labelled):
                self.passes[:] = filters.passes(
                    list(labelled.values()), analyser, clues=clues, drop_short=project.short_filter
                )

    @property
    def is_enough(self) -> bool:
        return min(self.is_factor.sum(), (~self.is_factor).sum()) >= MIN_PER_CLASS

    def score_unsaved(self, model: Model) -> np.ndarray:
        return self._filtered(model_store.score(model, self.ids) if self.ids else [])

    def score(self, record: TrainedModel, progress: Progress = silent) -> np.ndarray:
        known = _remembered[record.folder_name] = _remembered.pop(record.folder_name, {})
        if len(_remembered) > REMEMBERED_MODELS:
            _remembered.popitem(last=False)
        if new := [pk for pk in self.ids if pk not in known]:
            known.update(zip(new, model_store.score(model_store.load(record), new, progress), strict=True))
        return self._filtered([known[pk] for pk in self.ids])

    def _filtered(self, scores: np.ndarray | list[np.ndarray]) -> np.ndarray:
        filtered = np.array(scores, np.float32).reshape(-1, len(LABELS))
        filtered[~self.passes, 0] = 0
        return filtered

    def curve(self, scores: np.ndarray, *thresholds: float) -> list[PrecisionRecallPoint]:
        """With a point at each of these too: a model's own may lie between two of the usual ones."""
        points = {each["threshold"]: each for each in validation.precision_recall(self.truth, scores[:, 0])}
        for threshold in set(thresholds) - points.keys():
            if (scores[:, 0] >= threshold).any() and (figures := self.figures(scores, threshold)):
                strict = figures["strict"]
                points[threshold] = PrecisionRecallPoint(
                    threshold=threshold,
                    precision=strict["precision"] or 0,
                    recall=strict["recall"] or 0,
                    f1=strict["f1"] or 0,
                )
        return [points[threshold] for threshold in sorted(points)]

    def threshold_for(self, aim: aims.Aim | None, scores: np.ndarray, own: float) -> float:
        if not (aim and self.is_enough):
            return own
        return aims.threshold_meeting(aim, self.curve(scores, own), int(self.is_factor.sum()), own)

    def figures(self, scores: np.ndarray, threshold: float) -> metrics.Metrics | None:
        return metrics.score(self.truth, decide(scores, threshold)) if self.is_factor.any() else None
