"""Draw a blind audit of one or two methods, and estimate from its verdicts. See docs/statistics.md."""

from extractor.audits.causes import CauseReport, JudgedCauses, estimate_causes
from extractor.audits.companies import choose_companies, draw_companies
from extractor.audits.plans import Design, Item, Plan, Scored
from extractor.audits.precision import draw_precision, margin
from extractor.audits.report import Bounds, Measures, MethodReport, Report, StrictAndLenient, estimate
from extractor.audits.stratified import draw_stratified

__all__ = [
    "Bounds",
    "CauseReport",
    "Design",
    "Item",
    "JudgedCauses",
    "Measures",
    "MethodReport",
    "Plan",
    "Report",
    "Scored",
    "StrictAndLenient",
    "choose_companies",
    "draw_companies",
    "draw_precision",
    "draw_stratified",
    "estimate",
    "estimate_causes",
    "margin",
]
