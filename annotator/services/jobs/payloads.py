"""The parameters and the result of each kind of job. They are stored as JSON, and the API shows them."""

from typing import TypedDict

from extractor.metrics import Comparison, LearningCurve, Metrics, PrecisionRecallPoint


class ImportParams(TypedDict):
    """Of an import, and of building its search index."""

    import_id: int


class ImportResult(TypedDict):
    documents: int
    sentences: int
    labels: int
    confirmations: int
    predictions: int
    unmatched: int  # As `ImportedFile.unmatched`.
    duplicates: int
    skipped_count: int
    failed_files: int


class EraseCompanyParams(TypedDict):
    company_id: int


class KeywordsParams(TypedDict, total=False):
    company_id: int  # One whose page was opened. It goes before those in the queue.


class KeywordsResult(TypedDict):
    companies: int


class RefillResult(TypedDict):
    strategy: str
    pool: int
    passed: int  # Of the pool, by the filters.
    queued: int


class CluesParams(TypedDict):
    source: str  # An `Import.Purpose`.
    seeds: list[str]


class CluesResult(TypedDict):
    sentences: int
    proposed: int


class Dropped(TypedDict):
    sentences: int
    factors: int


class FiltersResult(TypedDict):
    sentences: int
    factors: int
    is_estimate: bool
    dropped: dict[str, Dropped]  # By the filter: clue, short or both.


class ExtractParams(TypedDict):
    extraction_id: int


class ExtractResult(TypedDict):
    extraction: int
    extracted: int


class CausesParams(TypedDict):
    extraction_id: int
    renew: bool  # Whether causes that another model found are found again.


class CausesResult(TypedDict):
    sentences: int
    causes: int


class TrainParams(TypedDict, total=False):
    """Each kind of training has some of these."""

    method: str
    on_starter: bool
    preset: str
    tune: bool
    through: int  # The newest label, or confirmation, to learn from.
    size: int  # Sentences from each side, for survey against corpus.


class TrainResult(TypedDict):
    model: int


class ModelFigures(TypedDict):
    model: int  # Its number.
    threshold: float
    figures: Metrics | None
    against_model_in_use: Comparison


class AssessResult(TypedDict):
    """All but the learning curve count the filters. The first release stored neither those nor `models`."""

    model: int  # The number of the one in use.
    threshold: float
    aim: str
    aim_value: float | None
    inputs: str  # A digest, which tells whether anything has changed since.
    labels_through: int
    training_labels: int
    validation_labels: int
    validation_factors: int
    filtered_factors: int  # Those of them that the filters drop.
    has_enough_labels: bool  # To choose a threshold on.
    learning_curve: LearningCurve
    precision_recall: list[PrecisionRecallPoint]
    models: list[ModelFigures]  # All on the same labels.


class Dispute(TypedDict):
    sentence: int
    label: str | None
    suggestion: str
    confidence: float
    is_validation: bool


class DisputesResult(TypedDict):
    checked: int
    validation_checked: int
    disputes: list[Dispute]
    unlisted: int  # Further ones, past the length of the list.


class EvaluateParams(TypedDict):
    gold_set_id: int
    model_id: int


class GoldFigures(Metrics):
    trained_on: int  # Rows whose text the model learnt from.
    unseen: Metrics  # On the rows that no model scored against this gold set has learnt from.


class EvaluateResult(TypedDict):
    figures: dict[str, GoldFigures]  # By "all" or a split.
    threshold: float
