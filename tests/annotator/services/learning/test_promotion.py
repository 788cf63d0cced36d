"""The rule by which a model takes over."""

import pytest

from annotator.models import Project, TrainedModel
from annotator.services.learning import promotion
from annotator.services.results import consensus
from extractor import load

STARTER, ENSEMBLE, ELMO = ("starter", "starter"), ("adapted", "ensemble"), ("adapted", "elmo-lstm")
FINAL, BY_NAME = ("mixed", "ensemble"), ("labels", "cnn")


def make(project, kind, **fields):
    source, method = kind
    number = project.trainedmodel_set.count()
    numbers = {"number": number, "seed": 0, "threshold": 0.5, "trained_on": 0, "seconds": 0}
    return TrainedModel.objects.create(project=project, source=source, method=method, **numbers, **fields)


@pytest.mark.parametrize(
    ("in_use", "new", "check", "f1", "outcome"),
    [
        (STARTER, ENSEMBLE, "unchecked", 0.7, "took-over"),
        (ENSEMBLE, ENSEMBLE, "level", 0.7, "took-over"),
        (ENSEMBLE, ENSEMBLE, "worse", 0.5, "worse"),
        (STARTER, ELMO, "level", 0.9, "not-better"),
        (ENSEMBLE, ELMO, "better", 0.9, "took-over"),
        (ELMO, ELMO, "level", 0.7, "took-over"),
        (BY_NAME, ENSEMBLE, "level", 0.7, "lower-f1"),
        (FINAL, ENSEMBLE, "level", 0.8, "took-over"),
        (STARTER, FINAL, "unchecked", 0.5, "not-better"),
        (STARTER, FINAL, "better", 0.9, "took-over"),
        (STARTER, STARTER, "level", 0.7, "took-over"),
        (ENSEMBLE, STARTER, "level", 0.9, "not-better"),
    ],
)
def test_the_rule_and_that_a_pin_outlasts_it(empty_project, in_use, new, check, f1, outcome):
    figures = {"figures": {"strict": {"f1": f1}}, "rival_figures": {"strict": {"f1": 0.8}}}
    rival, record = make(empty_project, in_use), make(empty_project, new, check_result=check, **figures)
    for is_pinned in (True, False):
        Project.objects.update(model=rival, model_pinned=is_pinned)
        promotion.settle(record, promotion.Handover(Project.objects.get(), None, None))
        expected = "pinned" if is_pinned and check != "worse" else outcome
        project = Project.objects.get()
        assert (record.outcome, project.model_pinned) == (expected, is_pinned)
        assert project.model == (record if expected == "took-over" else rival)


def test_a_test_against_a_model_that_has_left_use_decides_nothing(empty_project):
    record = make(empty_project, ENSEMBLE)
    handover = promotion.check(record, load(), consensus.split_labels(empty_project).validation)
    Project.objects.update(model=make(empty_project, BY_NAME))
    promotion.settle(record, handover)
    assert record.outcome == "rival-changed"
