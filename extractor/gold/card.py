"""The data card that goes with a gold set."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import NotRequired, TypedDict

from extractor.agreement import Agreement
from extractor.gold.causes import CauseCounts
from extractor.gold.versions import SPLITS
from extractor.sentences import DIRECTIONS, LABELS

_CARD = """\
---
pretty_name: {pretty_name}
language:
- ja
task_categories:
- text-classification
---

# {name}, version {number}

Japanese sentences, labelled for whether they say why a company's results moved. Made with Youin.

- Project: {project}
- Made: {created_at}
- Rows: {rows:,}
- SHA-256 of the JSONL export: `{sha256}`

## Splits

{splits}

No company is in two splits, and a company keeps its split in later versions. Where a document names no
company, the document takes its place.

- Left out as unresolved conflicts: {conflicts:,}
- Left out because a second or third label was still to come: {awaiting:,}
- Left out of validation and test because train has the same text: {leaks:,}

## How the labels were decided

A reviewer's ruling wins; otherwise the labels of a sentence must be unanimous. Automatic labels are never
included. Imported labels were made elsewhere, and this card cannot say by whom.

{decided_by}

- People who labelled: {people:,}
- Sentences labelled by two or more: {overlap:,}
- Raw agreement on those: {raw}
- Krippendorff's alpha: {alpha}

## How the sentences were chosen

{strategies}

Only the sentences chosen at random are a fair sample of the corpus. Scores on the rest compare models, but
do not estimate precision or recall on the corpus.

## Fields

| field | holds |
| --- | --- |
| text, label | the sentence as written, and `factor`, `related` or `wrong` |
| id | the sentence's number, the same in every version |
| document, position | its document, and its place there from 0 |
| company, code, date, section, page | where known; `code` is the securities code |
| before, after | the neighbouring text |
| industry | of the company, where it is known |
| decided_by, votes, strategy | how the label was decided, from how many labels, and why it was shown |
| split | `train`, `validation` or `test` |
{causes}
## Guideline

{guideline}
"""
_CAUSES = """
## Causes

`causes` lists the phrases of a factor that say what moved the results. Each has a `start` and an `end`, in
code points of `text`; a `direction`, `up` if it helped and `down` if it hurt; and a `driver`. A person
confirmed each list. An empty list means that there is no cause to point to. Where the field is missing, null
or an empty cell, nobody has confirmed the causes.

- Causes: {causes:,}
- Factors with causes: {with_causes:,}
- Factors confirmed to have none: {with_none:,}
- Factors not confirmed: {not_confirmed:,}

{table}
"""
_MARKUP = re.compile(r"[\\`*_\[\]<>|#&]")


class CardFacts(TypedDict):
    name: str
    number: int
    project: str
    created_at: str
    sha256: str
    counts: Mapping[str, Mapping[str, int]]
    """Rows, by split and then by label."""
    conflicts: int
    awaiting: NotRequired[int]
    leaks: int
    decided_by: Mapping[str, int]
    strategies: Mapping[str, int]
    people: int
    agreement: Agreement | None
    guideline: str
    causes: NotRequired[CauseCounts]


def data_card(facts: CardFacts) -> str:
    """Markdown, with the front matter that Hugging Face reads."""
    counts = {}
    for split in SPLITS:
        by_label = facts["counts"].get(split, {})
        counts[split] = [by_label.get(label, 0) for label in LABELS]
    agreement = facts["agreement"]
    title = _one_line(f"{facts['name']}, version {facts['number']}")
    shown = {
        "pretty_name": json.dumps(title, ensure_ascii=False),  # A JSON string is a YAML string.
        "name": _plain(facts["name"]),
        "project": _plain(facts["project"]),
        "rows": sum(map(sum, counts.values())),
        "splits": _table(["split", *LABELS, "all"], ((s, *row, sum(row)) for s, row in counts.items())),
        "decided_by": _table(["decided by", "rows"], sorted(facts["decided_by"].items())),
        "strategies": _table(["strategy", "rows"], sorted(facts["strategies"].items())),
        "overlap": agreement["n"] if agreement else 0,
        "raw": _coefficient(agreement["raw"] if agreement else None, ".1%"),
        "alpha": _coefficient(agreement["alpha"] if agreement else None, ".3f"),
        "causes": _causes_section(facts.get("causes")),
        "guideline": facts["guideline"].strip() or "None was written.",
    }
    return _CARD.format_map({"awaiting": 0, **facts, **shown})


def _causes_section(counts: CauseCounts | None) -> str:
    if not counts or not (counts["with_causes"] or counts["with_none"]):
        return ""
    rows = ((driver, *(each[key] for key in DIRECTIONS)) for driver, each in counts["drivers"].items())
    return _CAUSES.format(**counts, table=_table(["driver", *DIRECTIONS], rows))


def _table(header: list[str], rows: Iterable[tuple]) -> str:
    lines = [header, ["---", *["---:"] * (len(header) - 1)]]
    for name, *numbers in rows:
        lines.append([_plain(name or "not recorded"), *(f"{number:,}" for number in numbers)])
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _coefficient(value: float | None, form: str) -> str:
    return "undefined" if value is None else format(value, form)


def _one_line(text: str) -> str:
    return "".join(filter(str.isprintable, " ".join(text.split())))


def _plain(text: object) -> str:
    return _MARKUP.sub(r"\\\g<0>", _one_line(str(text)))
