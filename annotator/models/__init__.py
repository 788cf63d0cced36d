"""Tables and their constraints."""

from annotator.models.accounts import ApiToken, Identity, Invitation, PasswordTries, SentForm, User
from annotator.models.audits import Audit, AuditItem, CauseVerdict, Verdict
from annotator.models.causes import Confirmation, Direction, Driver, FoundCause
from annotator.models.corpus import (
    Company,
    CompanyAttribute,
    CompanyKey,
    Document,
    Duplicate,
    ListEntry,
    Mention,
    SearchSlice,
    Sentence,
    Tokens,
)
from annotator.models.erasures import Erasure
from annotator.models.events import Event
from annotator.models.extractions import ExtractedSentence, Extraction, ScoreShard
from annotator.models.feedback import FeedbackRead
from annotator.models.gold_sets import Evaluation, GoldSet, SplitAssignment
from annotator.models.guidelines import GuidelineVersion
from annotator.models.imports import Import, ImportedFile
from annotator.models.jobs import Job, Shard, Worker
from annotator.models.labels import Comment, Label, LabelValue, Ruling, SetAside
from annotator.models.learning import Clue, TrainedModel, UserWord
from annotator.models.practice import PracticeRound, PracticeSentence
from annotator.models.predictions import Prediction, SuggestionSource
from annotator.models.projects import Membership, Project, Role, Strategy
from annotator.models.quality import Exclusion, Recheck, RecheckItem
from annotator.models.queue import QueueItem, Served

__all__ = [
    "ApiToken",
    "Audit",
    "AuditItem",
    "CauseVerdict",
    "Clue",
    "Comment",
    "Company",
    "CompanyAttribute",
    "CompanyKey",
    "Confirmation",
    "Direction",
    "Document",
    "Driver",
    "Duplicate",
    "Erasure",
    "Evaluation",
    "Event",
    "Exclusion",
    "ExtractedSentence",
    "Extraction",
    "FeedbackRead",
    "FoundCause",
    "GoldSet",
    "GuidelineVersion",
    "Identity",
    "Import",
    "ImportedFile",
    "Invitation",
    "Job",
    "Label",
    "LabelValue",
    "ListEntry",
    "Membership",
    "Mention",
    "PasswordTries",
    "PracticeRound",
    "PracticeSentence",
    "Prediction",
    "Project",
    "QueueItem",
    "Recheck",
    "RecheckItem",
    "Role",
    "Ruling",
    "ScoreShard",
    "SearchSlice",
    "SentForm",
    "Sentence",
    "Served",
    "SetAside",
    "Shard",
    "SplitAssignment",
    "Strategy",
    "SuggestionSource",
    "Tokens",
    "TrainedModel",
    "User",
    "UserWord",
    "Verdict",
    "Worker",
]
