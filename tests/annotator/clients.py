"""Invented clients whose causes are given in the file, so that every count is known."""

from tests import notes
from tests.annotator.causes import cause

PHRASES = {"fx": "円安の進行", "input": "原材料価格の高騰", "demand": "需要の動き", "labour": "人手の確保"}


def note(company, date, *pairs, **fields):
    """A document: an opening, and a factor for each (driver, direction)."""
    place = {"document": f"{company}-{date}", "company": company, "date": date, **fields}
    rows = [place | {"position": 0, "text": f"{date}に{company}を訪問した。"}]
    for driver, direction in pairs:
        text = f"{PHRASES[driver]}により、利益は{'増加' if direction == 'up' else '減少'}した。"
        marked = {"label": "factor", "causes": [cause(text, PHRASES[driver], direction, driver)]}
        rows.append(place | {"position": len(rows), "text": text} | marked)
    return rows


def upload(owner, *documents, name="clients.jsonl"):
    owner.upload(name, notes.jsonl([row for document in documents for row in document]))
    return {company["name"]: company["id"] for company in owner.get("companies/")["results"]}


def counts(person, **query):
    return {
        row["driver"]: (row["up"], row["down"])
        for row in person.get("drivers/", **query)
        if row["up"] or row["down"]
    }
