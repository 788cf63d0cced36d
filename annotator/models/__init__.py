"""Tables and their constraints."""

from annotator.models.accounts import ApiToken, Invitation, User
from annotator.models.audits import Audit, AuditItem, Verdict
from annotator.models.corpus import Company, CompanyKey, Document, Sentence
from annotator.models.extractions import ExtractedSentence, Extraction, ScoreShard
from annotator.models.gold_sets import GoldSet
from annotator.models.imports import Import, ImportedFile
from annotator.models.jobs import Job, Worker
from annotator.models.labels import Comment, Label, LabelValue, QueueItem
from annotator.models.learning import Clue, TrainedModel, UserWord
from annotator.models.projects import Event, Membership, Project, Role, Strategy

__all__ = [
    "ApiToken",
    "Audit",
    "AuditItem",
    "Clue",
    "Comment",
    "Company",
    "CompanyKey",
    "Document",
    "Event",
    "ExtractedSentence",
    "Extraction",
    "GoldSet",
    "Import",
    "ImportedFile",
    "Invitation",
    "Job",
    "Label",
    "LabelValue",
    "Membership",
    "Project",
    "QueueItem",
    "Role",
    "ScoreShard",
    "Sentence",
    "Strategy",
    "TrainedModel",
    "User",
    "UserWord",
    "Verdict",
    "Worker",
]
