"""Causes for the invented notes, and the calls that give and read them."""

import uuid

from tests import notes
from tests.annotator.people import run_jobs


def cause(text, phrase, direction, driver):
    start = text.index(phrase)
    return {"start": start, "end": start + len(phrase), "direction": direction, "driver": driver}


def causes_of(text):
    """By the wording of a factor."""
    if "高騰" in text:
        return [cause(text, "原材料価格の高騰", "down", "input")]
    return [cause(text, text[: text.index("に推移")], "up", "product")]


def odd_causes(text, driver="weather"):
    """Such as no model would find."""
    return [cause(text, "百万円", "down", driver)]


def marked_rows(documents, seed, mark=causes_of):
    rows = notes.rows(documents, seed=seed, labelled=True)
    return [row | {"causes": mark(row["text"])} if row["label"] == "factor" else row for row in rows]


def extract(owner):
    owner.run("extractions/")
    run_jobs("causes")


def confirm(person, card, causes, expect=201, **options):
    body = {"sentence": card["id"], "causes": causes, "request_id": str(uuid.uuid4())} | options
    return person.post("confirmations/", expect, **body)


def sentences(person, **query):
    return person.get("sentences/", page_size=1000, **query)["results"]


def shown(person, card):
    return next(row for row in sentences(person) if row["id"] == card["id"])
