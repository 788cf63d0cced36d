"""What each action takes. Pages and the API check their input with the same serializers.

Their names are those of the components of the API's schema.
"""

from annotator.inputs.accounts import PasswordChange, Rights, TimeZone
from annotator.inputs.audits import NewAudit
from annotator.inputs.base import Id, Name, checked
from annotator.inputs.causes import CauseModelChoice, CauseSearch, NewConfirmation
from annotator.inputs.companies import (
    CompanyChange,
    CompanyName,
    CompanySearch,
    DocumentChange,
    DocumentSearch,
    Merge,
    Split,
)
from annotator.inputs.erasure import ErasureOptions
from annotator.inputs.extractions import NewExtraction
from annotator.inputs.gold_sets import GivenModel, GoldExport, GoldTerms, NewGoldSet, Since
from annotator.inputs.guidelines import GuidelineChoice, GuidelineDraft
from annotator.inputs.imports import Columns, Upload
from annotator.inputs.labelling import Answer, Later, NewComment, Next, reply_of, screen_of
from annotator.inputs.learning import (
    Aim,
    AutomaticTraining,
    ModelChoice,
    Preset,
    Similarity,
    Threshold,
    Training,
    Trial,
)
from annotator.inputs.practice import PracticeAnswer, PracticeReason
from annotator.inputs.projects import ClueSearch, ClueState, MemberChange, NewClue, RoleChoice, WordList
from annotator.inputs.quality import NewExclusion, NewRecheck, OlderLabels, Removal
from annotator.inputs.search import Scope, ScopeField, Search

__all__ = [
    "Aim",
    "Answer",
    "AutomaticTraining",
    "CauseModelChoice",
    "CauseSearch",
    "ClueSearch",
    "ClueState",
    "Columns",
    "CompanyChange",
    "CompanyName",
    "CompanySearch",
    "DocumentChange",
    "DocumentSearch",
    "ErasureOptions",
    "GivenModel",
    "GoldExport",
    "GoldTerms",
    "GuidelineChoice",
    "GuidelineDraft",
    "Id",
    "Later",
    "MemberChange",
    "Merge",
    "ModelChoice",
    "Name",
    "NewAudit",
    "NewClue",
    "NewComment",
    "NewConfirmation",
    "NewExclusion",
    "NewExtraction",
    "NewGoldSet",
    "NewRecheck",
    "Next",
    "OlderLabels",
    "PasswordChange",
    "PracticeAnswer",
    "PracticeReason",
    "Preset",
    "Removal",
    "Rights",
    "RoleChoice",
    "Scope",
    "ScopeField",
    "Search",
    "Similarity",
    "Since",
    "Split",
    "Threshold",
    "TimeZone",
    "Training",
    "Trial",
    "Upload",
    "WordList",
    "checked",
    "reply_of",
    "screen_of",
]
