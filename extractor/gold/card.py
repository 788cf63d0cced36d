"""The data card that goes with a gold set."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import NotRequired, TypedDict

from extractor.agreement import Agreement
from extractor.gold.causes import CauseCounts
from extractor.gold.licences import Terms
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
- Left out because they were waiting in a re-check: {rechecking:,}
- Left out of validation and test because train has the same text: {leaks:,}
- Labels that did not count, because their author was excluded: {excluded_labels:,}

## How the labels were decided

A reviewer's ruling wins; otherwise the labels of a sentence must be unanimous. Automatic labels are never
included. Imported labels were made elsewhere, and this card cannot say by whom.

{decided_by}

{versions}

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
| guideline_version | of the guideline that its ruling followed, or else the newest that its labels did; null if unknown |
| split | `train`, `validation` or `test` |
{causes}
## Guideline

{guideline}
"""
_GUIDELINE_HEADING = "\n## Guideline\n"  # It is the last section, in the cards of every release.
_VOTES = """
## Votes

`individual_votes` lists each label that counted, with its `annotator`, `label` and `guideline_version`.
{who}
A label that came from a file has no annotator. `ruling` is a reviewer's decision, where there was one: it is
not among the votes. Sentences whose labels disagreed and that had no ruling are not in this set, so the votes
here agree more than the team did.
"""
_PSEUDONYMS = "The annotators' pseudonyms were drawn at random, and hold for this version only."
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
    rechecking: NotRequired[int]
    leaks: int
    excluded_labels: NotRequired[int]
    decided_by: Mapping[str, int]
    strategies: Mapping[str, int]
    people: int
    agreement: Agreement | None
    guideline: str | Mapping[int, str]
    """Its text, or that of each version."""
    guideline_versions: NotRequired[Mapping[int | None, int]]
    """Rows, by the version that they followed."""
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
        "versions": _versions_table(
            facts.get("guideline_versions") or {None: sum(map(sum, counts.values()))}
        ),
        "guideline": _guideline_section(facts["guideline"]),
    }
    return _CARD.format_map({"awaiting": 0, "rechecking": 0, "excluded_labels": 0, **facts, **shown})


def card_for_download(
    card: str,
    *,
    with_votes: bool = False,
    with_names: bool = False,
    with_guideline: bool = True,
    terms: Terms | None = None,
) -> str:
    """From the card that was frozen with the rows. With no option, it is that card."""
    body, heading, guideline = card.partition(_GUIDELINE_HEADING)
    if with_votes:
        body += _VOTES.format(who="Annotators go by their user names." if with_names else _PSEUDONYMS)
    if terms:
        keys = "".join(
            f"{key}: {json.dumps(value, ensure_ascii=False)}\n" for key, value in terms.for_hub().items()
        )
        body = body.replace("---\n", f"---\n{keys}", 1) + _terms_sections(terms)
    return body + heading + guideline if with_guideline else body


def _terms_sections(terms: Terms) -> str:
    sections = ""
    if terms.licence:
        link = f"\n\n<{terms.licence_url}>" if terms.licence_url else ""
        sections += f"\n## Licence\n\n{_plain(terms.licence)}{link}\n"
    if terms.citation:
        language = "bibtex" if terms.citation.startswith("@") else "text"
        sections += f"\n## Citation\n\n{_fenced(terms.citation, language)}\n"
    return sections


def _versions_table(rows: Mapping[int | None, int]) -> str:
    return _table(["guideline version", "rows"], sorted(rows.items(), key=lambda row: row[0] or 0))


def _guideline_section(guideline: str | Mapping[int, str]) -> str:
    """Each version is fenced, so that its own headings cannot be taken for the card's."""
    if isinstance(guideline, str):
        return guideline.strip() or "None was written."
    return "\n\n".join(
        f"### Version {number}\n\n{_fenced(text.strip(), 'markdown')}"
        for number, text in sorted(guideline.items())
    )


def _fenced(text: str, language: str) -> str:
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence}{language}\n{text}\n{fence}"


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
