"""The lists of companies and of documents, and the reader."""

import importlib

import pytest
from django.apps import apps
from django.db import connection

from annotator.models import Document
from tests import notes
from tests.annotator.people import run_jobs

DOWN = [{"start": 0, "end": 3, "direction": "down", "driver": "input"}]
ROWS = [
    {
        "company": "甲精機",
        "industry": "製造業",
        "date": "2025-04-09",
        "text": "原料高で減益。",
        "causes": DOWN,
    },
    {"company": "甲精機", "date": "2024-04-09", "text": "資材高で減益。", "causes": DOWN},
    {"company": "乙商店", "industry": "小売業", "date": "2025-06-01", "text": "客足が戻った。"},
    {"company": "丙運輸", "text": "特に変化はない。"},
    *(
        {
            "document": "S100ZZZZ",
            "company": "乙商店",
            "date": "2023-06-26",
            "position": place,
            "page": page,
            "text": text,
        }
        for place, (page, text) in enumerate(
            [(3, "2023年３月期は増収でした。"), (3, "増益でした。"), (5, "以上です。")]
        )
    ),
]


@pytest.fixture(autouse=True)
def _imported(owner):
    owner.upload("notes.jsonl", notes.jsonl(ROWS))


def titles(person, **query):
    return [row["title"] for row in person.get("documents/", **query)["results"]]


@pytest.mark.parametrize(
    ("sort", "order"),
    [
        ("name", "丙乙甲"),
        ("-industry", "甲乙丙"),
        ("latest", "甲乙丙"),
        ("-latest", "乙甲丙"),
        ("-down", "甲丙乙"),
    ],
)
def test_companies_are_sorted_with_the_unknown_last(viewer, sort, order):
    assert "".join(row["name"][0] for row in viewer.get("companies/", sort=sort)["results"]) == order


def test_a_company_is_listed_with_its_figures(viewer, django_assert_max_num_queries):
    (row,) = viewer.get("companies/", industry="製造業")["results"]
    assert [row[key] for key in ("documents", "latest", "up", "down")] == [2, "2025-04-09", 0, 2]
    with django_assert_max_num_queries(30):
        page = viewer.page("companies/", industry="小売業", sort="-up")
    assert "乙商店" in page
    assert "甲精機" not in page
    assert "Edit or erase" not in page
    assert 'value="支店:無い" selected' in " ".join(viewer.page("companies/", attribute="支店:無い").split())


def test_documents_are_found_by_title_company_attribute_and_date(viewer):
    assert titles(viewer, sort="-date") == [
        "面談 2025-06-01",
        "面談 2025-04-09",
        "面談 2024-04-09",
        "2023年3月期 有価証券報告書",
        "notes.jsonl:4",
    ]
    assert titles(viewer, q="乙　２０２３年") == titles(viewer, q="s100z") == ["2023年3月期 有価証券報告書"]
    assert titles(viewer, industry="製造業", date_from="2025-01-01") == ["面談 2025-04-09"]
    page = viewer.page("documents/", lacking="date", edit=1)
    assert "notes.jsonl:4" in page
    assert "shown_date" not in page


def test_a_title_follows_its_date(owner):
    path = f"/documents/{Document.objects.get(date=None).pk}/"
    assert owner.call("patch", path, 200, date="2025-07-01")["title"] == "面談 2025-07-01"
    assert owner.get("companies/", sort="-latest")["results"][0]["name"] == "丙運輸"


def test_the_upgrade_gives_stored_documents_the_same_titles(owner):
    imported = titles(owner)
    Document.objects.update(kind="", period="", title="")
    migration = importlib.import_module("annotator.migrations.0014_fill_in_titles")
    migration.fill_in_titles(apps, connection.schema_editor())
    assert titles(owner) == imported


def test_a_card_has_its_title(annotator):
    run_jobs("refill")
    assert {card["title"] for card in annotator.next()} <= set(
        Document.objects.values_list("title", flat=True)
    )


def test_the_reader_shows_pages_and_a_viewer_no_workings(viewer, reviewer):
    path = f"/documents/{Document.objects.get(name='S100ZZZZ').pk}/"
    for person in (viewer, reviewer):
        page = person.page(path)
        assert (page.count('id="p3"'), page.count('id="p5"')) == (1, 1)
    factor = Document.objects.get(date="2025-04-09")
    page = viewer.page(f"/documents/{factor.pk}/")
    assert "<mark>原料高</mark>" in page
    assert not any(word in page for word in ("reader.js", "data-url", "strip", "/sentences/1"))
    (sentence,) = viewer.get(f"/companies/{factor.company_id}/timeline/")["results"][0]["factors"]
    assert (sentence["labels"], sentence["p_factor"]) == ([], None)
