"""How good each person's labels are: against checks, against rulings, and allowing for who they were paired with."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from typing import TypedDict

from django.db.models import Exists, OuterRef

from annotator.models import Label, Project, Ruling, SetAside, User
from annotator.services.results import blindness, consensus
from extractor import accuracy
from extractor.audits.intervals import UNDEFINED, Interval
from extractor.reliability import Case, reliability

Vote = tuple[int, int, str]
"""A sentence's id, a person's id, and their label."""


class Estimate(TypedDict):
    """A share of right answers with its 95% interval, from `n` answers. Null where there are none."""

    n: int
    estimate: float | None
    low: float | None
    high: float | None


class Quality(TypedDict):
    checks: Estimate
    rulings: Estimate
    reliability: Estimate
    is_guessing: bool


def by_person(project: Project, viewer: User, shared: Sequence[Vote]) -> defaultdict[int, Quality]:
    """`shared` are the labels on sentences that have several, as far as the viewer may see them."""
    cases = _cases(project, viewer, shared)
    found = defaultdict[int, Quality](
        lambda: Quality(checks=_estimate(), rulings=_estimate(), reliability=_estimate(), is_guessing=False)
    )
    for person, checked in accuracy.against_checks(cases).items():
        found[person]["checks"] = _estimate(checked["n"], checked["accuracy"])
    for person, ruled in accuracy.against_rulings(cases).items():
        found[person]["rulings"] = _estimate(ruled["n"], ruled["accuracy"])
    for person, modelled in reliability(cases).items():
        found[person]["reliability"] = _estimate(modelled["n"], modelled["accuracy"])
        found[person]["is_guessing"] = modelled["is_guessing"]
    return found


def _estimate(n: int = 0, interval: Interval = UNDEFINED) -> Estimate:
    return Estimate(n=n, estimate=interval.estimate, low=interval.low, high=interval.high)


def _cases(project: Project, viewer: User, shared: Sequence[Vote]) -> Counter[Case]:
    visible = blindness.visible_to(consensus.current_rulings(project), project, viewer)
    rulings = {pk: (value, by) for pk, value, by in visible.values_list("sentence", "value", "user")}
    on_ruled = Label.objects.filter(sentence__among=rulings, user__isnull=False)
    labelled = on_ruled.filter(is_current=True).values_list("sentence", "user", "value")

    answers = defaultdict[int, dict[int, str]](dict)
    for pk, person, value in [*shared, *labelled]:
        answers[pk][person] = value
    for pk, person, value in _before_rulings(rulings):
        if person in answers[pk]:
            answers[pk][person] = value
    counted = Counter((tuple(sorted(given.items())), rulings.get(pk, ())) for pk, given in answers.items())
    cases = Counter({Case(given, *ruling): count for (given, ruling), count in counted.items()})

    checks = on_ruled.filter(set_aside=SetAside.CHECK).values_list("sentence", "user", "value")
    cases.update(Case(((person, value),), *rulings[pk], is_check=True) for pk, person, value in checks)
    return cases


def _before_rulings(ruled: Collection[int]) -> list[Vote]:
    """What people had said when each ruling came, oldest first. To copy it afterwards must not improve their figures."""
    ruled_since = Ruling.objects.filter(
        sentence=OuterRef("sentence"), is_current=True, created_at__gte=OuterRef("created_at")
    )
    earlier = Label.objects.filter(Exists(ruled_since), sentence__among=ruled, user__isnull=False)
    return list(earlier.exclude(value="").order_by("id").values_list("sentence", "user", "value"))
