"""What each role finds in the menu, and that a viewer meets nothing but results."""

import io
import uuid
import zipfile

import pytest
from lxml import html

from annotator.models import Membership, Sentence
from tests.annotator import causes, routes
from tests.annotator.routes import IN_PROJECT, body_of

NAME, COMMENT = "ラベル担当の山田", "極秘のコメント"
ALLOWED_FORMS = {"/language/", "/sign-out/"}


@pytest.fixture
def addresses(trained, owner, reviewer):
    """Of a factor that a person has labelled, ruled on, commented on and marked the causes of."""
    reviewer.user.username = NAME
    reviewer.user.save()
    causes.extract(owner)
    row = next(row for row in causes.sentences(owner) if row["causes"] and not row["labels"])
    reviewer.label(row, "factor")
    reviewer.label(row, "factor", ruling=True)
    reviewer.post("comments/", sentence=row["id"], text=COMMENT, request_id=uuid.uuid4())
    causes.confirm(reviewer, row, causes.odd_causes(row["text"]))
    routes.fill(owner)
    causes.run_jobs("causes")
    document = Sentence.objects.get(pk=row["id"]).document
    return routes.addresses(sentences=row["id"], documents=document.pk, companies=document.company_id)


def text_of(response):
    if "spreadsheet" not in response["Content-Type"]:
        return body_of(response)
    with zipfile.ZipFile(io.BytesIO(b"".join(response.streaming_content))) as book:
        return "".join(book.read(name).decode() for name in book.namelist())


def test_a_viewer_is_shown_no_name_comment_score_or_closed_door(addresses, owner, viewer):
    Membership.objects.filter(user=viewer.user).update(can_download=True)
    assert NAME in owner.page("sentences/", factors="on")
    links = set()
    for route, address in addresses.items():
        if IN_PROJECT[route][0] not in "mv":
            continue
        response = viewer.browser.get(address, {"driver": "weather"}, follow=True)
        text = text_of(response) + text_of(viewer.browser.get(address, {"page_size": 1000}, follow=True))
        assert NAME not in text and COMMENT not in text, route
        assert '"p_factor":0.' not in text.replace(" ", ""), route
        if response["Content-Type"].startswith("text/html"):
            page = html.fromstring(text)
            assert set(page.xpath("//form[@method='post']/@action")) <= ALLOWED_FORMS, route
            links |= {link.partition("?")[0] for link in page.xpath("//@href | //@hx-get") if link[:1] == "/"}
    closed = [
        link
        for link in links
        if not link.startswith("/static/") and viewer.browser.get(link).status_code > 399
    ]
    assert closed == []


def test_a_viewer_cannot_find_out_who_labelled_by_searching(project, owner, viewer):
    owner.label_all(1)
    replies = [viewer.api.get(viewer.url("sentences/"), {"annotator": name}) for name in ("owner", "nobody")]
    assert replies[0].json() == replies[1].json()


def test_a_viewer_is_not_told_that_an_ordinary_sentence_is_wrong(project, owner, viewer):
    causes.extract(owner)
    assert "tag wrong" in owner.page("sentences/")
    assert "tag wrong" not in viewer.page("sentences/")
    assert "tag wrong" in viewer.page("sentences/", label="wrong")


def menu_of(text):
    page = html.fromstring(text)
    return page.xpath("//nav[@class='side']//a"), page.xpath("//div[@class='pane']/nav/a")


def test_the_menu_has_ten_items_at_most_and_leads_to_each_page(project, owner, reviewer, annotator, viewer):
    for person, size in ((owner, 10), (reviewer, 10), (annotator, 4), (viewer, 4)):
        items, _ = menu_of(person.browser.get(person.url("", root=""), follow=True).text)
        assert len(items) == size
        for item in items:
            response = person.browser.get(item.get("href"), follow=True)
            assert response.status_code == 200, item.text
            for tab in menu_of(response.text)[1][1:]:
                assert person.browser.get(tab.get("href")).status_code == 200, tab.text


def test_each_page_lights_one_item_and_one_of_its_tabs(addresses, owner):
    for route, address in addresses.items():
        if not route.startswith("api/") and (text := owner.browser.get(address).text):
            for links in filter(None, menu_of(text)):
                assert sum(link.get("aria-current") != "false" for link in links) == 1, route
