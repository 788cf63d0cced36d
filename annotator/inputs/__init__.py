"""What each action takes. Pages and the API check their input with the same serializers.

Their names are those of the components of the API's schema.
"""

from annotator.inputs.accounts import PasswordChange, Rights, TimeZone
from annotator.inputs.audits import NewAudit
from annotator.inputs.base import Name, checked
from annotator.inputs.companies import CompanyName, Merge
from annotator.inputs.extractions import NewExtraction
from annotator.inputs.gold_sets import GivenModel, GoldExport, NewGoldSet, Since
from annotator.inputs.imports import Columns, Upload
from annotator.inputs.labelling import Answer, Later, NewComment, Next, reply_of
from annotator.inputs.learning import (
    AutomaticTraining,
    ModelChoice,
    Preset,
    Similarity,
    Threshold,
    Training,
    Trial,
)
from annotator.inputs.projects import ClueSearch, ClueState, NewClue, RoleChoice, WordList
from annotator.inputs.search import Scope, ScopeField, Search

__all__ = [
    "Answer",
    "AutomaticTraining",
    "ClueSearch",
    "ClueState",
    "Columns",
    "CompanyName",
    "GivenModel",
    "GoldExport",
    "Later",
    "Merge",
    "ModelChoice",
    "Name",
    "NewAudit",
    "NewClue",
    "NewComment",
    "NewExtraction",
    "NewGoldSet",
    "Next",
    "PasswordChange",
    "Preset",
    "Rights",
    "RoleChoice",
    "Scope",
    "ScopeField",
    "Search",
    "Similarity",
    "Since",
    "Threshold",
    "TimeZone",
    "Training",
    "Trial",
    "Upload",
    "WordList",
    "checked",
    "reply_of",
]
