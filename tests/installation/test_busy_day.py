"""Everything at once, in a seeded order. YOUIN_TEST_SEED chooses another."""

import json
import os
import uuid
from collections import Counter
from urllib.parse import parse_qsl, urlsplit

import lxml.html
import pytest

from tests import notes
from tests.crashes.people import User
from tests.installation.busy_day import Day
from tests.installation.places import Place
from tests.server import Server, scratch_environment

pytestmark = pytest.mark.timeout(600)
SEED = int(os.environ.get("YOUIN_TEST_SEED", "0"))
SIGN_IN = """
from django.test import Client
from annotator.models import User
(browser := Client()).force_login(User.objects.get(username="owner"))
print(browser.session.session_key)
"""


@pytest.fixture(scope="module")
def day(tmp_path_factory):
    folder = tmp_path_factory.mktemp("day")
    with Server(folder) as server:
        found = Day(server, folder, SEED)
        assert found.run() == []
        # Blind answers are left out of the owner's counts, and would not be out of the tables'.
        found.owner.call("PATCH", found.inside, json={"second_percent": 0})
        yield found


@pytest.fixture(scope="module")
def page(day):
    browser = User(day.server.port, "")
    browser.headers = {"Cookie": f"sessionid={day.server.shell(SIGN_IN).strip()}", "Accept-Language": "en"}
    return lambda path: lxml.html.fromstring(browser.call("GET", f"/{day.inside}{path}").text)


def stored_answers(place):
    """Each request id, as often as it is stored, with its table and its sentence."""
    # The label that comes with a confirmation shares its request id.
    confirmed = "SELECT request_id FROM annotator_confirmation WHERE request_id IS NOT NULL"
    own = {"confirmation": "", "label": f"AND request_id NOT IN ({confirmed})"}
    return Counter(
        (str(uuid.UUID(str(request_id))), (table + "s", sentence))
        for table, condition in own.items()
        for request_id, sentence in place.sql(
            f"SELECT request_id, sentence_id FROM annotator_{table} WHERE request_id IS NOT NULL {condition}"
        )
    )


def number(element):
    return int("".join(filter(str.isdigit, element.text_content())))


def test_no_job_and_no_request_fails(day):
    assert [job for job in day.rows("jobs/") if job["state"] == "failed"] == []
    assert [failure for person in (day.owner, *day.annotators) for failure in person.failures] == []
    assert "Traceback" not in day.server.log.read_text("utf-8")


def test_each_answer_is_stored_once_unless_its_sentence_is_erased(day):
    given = [answer for annotator in day.annotators for answer in annotator.answers.items()]
    kept = Counter(answer for answer in given if answer[1][1] not in day.doomed)
    assert {table for _, (table, _) in kept} == {"labels", "confirmations"}
    assert len(kept) < len(given)
    assert stored_answers(Place(day.server.environment)) == kept


def test_the_overview_counts_its_rows(day, page):
    sentences = day.rows("sentences/")
    labels = Counter(label["value"] for row in sentences for label in row["labels"])
    shown = {each.getprevious().text_content(): each for each in page("overview/").iter("dd")}
    assert number(shown["Sentences"]) == len(sentences) == 120 + 3 * 600
    assert number(shown["All labels"]) == labels.total()
    assert {label: number(shown[label.title()]) for label in notes.WORDINGS} == labels


def test_each_extraction_counts_the_rows_that_its_figures_lead_to(day, page):
    links = page("extractions/").xpath("//td[@class='n']/a")
    assert len(links) >= 4
    for link in links:
        conditions = dict(parse_qsl(urlsplit(link.get("href")).query))
        assert number(link) == len(day.rows("sentences/", **conditions)), conditions


def test_the_dashboard_counts_the_companies_whose_sentences_have_each_cause(day, page):
    factors = day.rows("sentences/", factors=True)
    assert all(row["causes"] is not None for row in factors)
    found = {
        (cause["driver"], cause["direction"], row["company"]) for row in factors for cause in row["causes"]
    }
    shown = {}
    for bar in page("drivers/").xpath("//a[@class='diverging']"):
        driver = dict(parse_qsl(urlsplit(bar.get("href")).query))["driver"]
        for direction in ("up", "down"):
            (count,) = bar.xpath(f"span[@class='{direction}']/span[@class='n']")
            shown[driver, direction] = number(count)
    assert shown
    assert +Counter(shown) == Counter((driver, direction) for driver, direction, _ in found)


def test_a_gold_set_holds_what_its_preview_counted_and_no_excluded_label(day):
    preview = day.owner.get(day.inside + "gold-sets/preview/")
    gold_set = day.owner.post(day.inside + "gold-sets/")["id"]
    lines = day.owner.call("GET", f"gold-sets/{gold_set}/export.jsonl").content.splitlines()
    rows = list(map(json.loads, lines))
    assert len(rows) == sum(count for split in preview["counts"].values() for count in split.values())
    assert len(rows) > 120
    assert [row["text"] for row in rows if row["label"] != notes.label_of(row["text"])] == []


def test_the_backup_restores_with_answers_that_were_given(day, tmp_path):
    with scratch_environment(tmp_path) as environment:
        (place := Place(environment)).youin("restore", day.backup)
        restored = stored_answers(place)
    given = Counter(answer for annotator in day.annotators for answer in annotator.answers.items())
    assert restored
    assert restored <= given
