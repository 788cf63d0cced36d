"""Who said what about each row of a gold set, and under which version of the guideline."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import NamedTuple, TypedDict

from annotator.models import Strategy
from annotator.services.results.consensus import Consensus
from extractor import gold


class Provenance(TypedDict):
    decided_by: str  # "ruling", "unanimous", "single" or "imported"
    votes: int
    strategy: str
    guideline_version: int | None


class _GivenLabel(NamedTuple):
    user: int | None
    value: str
    strategy: str
    guideline_version: int | None


class TracedConsensus(Consensus):
    """It is still one reading, so the votes always bear out the labels, though people go on labelling."""

    RULING_FIELDS = (*Consensus.RULING_FIELDS, "guideline_version")
    LABEL_FIELDS = (*Consensus.LABEL_FIELDS, "user", "guideline_version")

    @cached_property
    def _given(self) -> defaultdict[int, list[_GivenLabel]]:
        found = defaultdict(list)
        for pk, *values in self._of_labels(*_GivenLabel._fields):
            found[pk].append(_GivenLabel(*values))
        return found

    @cached_property
    def _ruled_under(self) -> dict[int, int | None]:
        return dict(self._of_rulings("guideline_version"))

    def people(self, pk: int) -> list[int]:
        """The ids of the users who labelled a sentence."""
        return [label.user for label in self._given[pk] if label.user]

    def provenance(self, pk: int) -> Provenance:
        labels = self._given[pk]
        strategy = (labels[0].strategy if labels else "") or Strategy.DIRECT.value
        version = max(_known(label.guideline_version for label in labels), default=None)
        if pk in self.ruled:
            decided_by, version = "ruling", self._ruled_under[pk]
        elif len(labels) > 1:
            decided_by = "unanimous"
        else:
            decided_by = "imported" if strategy == Strategy.IMPORTED else "single"
        return Provenance(
            decided_by=decided_by, votes=len(labels), strategy=strategy, guideline_version=version
        )

    def votes(self, pk: int, pseudonyms: Mapping[int, str]) -> gold.RowVotes:
        votes = (
            gold.Vote(
                annotator=pseudonyms[label.user] if label.user else None,
                label=label.value,
                guideline_version=label.guideline_version,
            )
            for label in self._given[pk]
        )
        ruling = self.agreed[pk] if pk in self.ruled else None
        return gold.RowVotes(individual_votes=gold.sorted_votes(votes), ruling=ruling)

    def guideline_versions(self, ids: Iterable[int]) -> set[int]:
        """Those that these sentences' rulings and labels followed."""
        wanted = set(ids)
        answers = [*self._of_labels("guideline_version"), *self._of_rulings("guideline_version")]
        return set(_known(version for pk, version in answers if pk in wanted))


def _known(versions: Iterable[int | None]) -> list[int]:
    return [version for version in versions if version is not None]
