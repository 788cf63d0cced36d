"""Every route, as everyone."""

import re
import uuid

import pytest
from django.core.management import call_command
from django.test import Client

from annotator.models import Event, Membership, Sentence
from annotator.services.accounts import users
from tests.annotator import routes
from tests.annotator.routes import ADMINISTRATORS, IN_PROJECT, PUBLIC, SIGNED_IN, rolled_back

READS, WRITES = ["get"], ["post", "put", "patch", "delete"]
# These go last: no rollback brings their files back.
ERASING = {
    "imports/ID/erase/",
    "companies/ID/erase/",
    "api/imports/ID/",
    "api/companies/ID/",
    "gold-sets/ID/discard/",
    "api/gold-sets/ID/",
}
NO_SUCH_VERB = {405, 303}  # The second sends a browser on from a form's address.
FILE_LINK = re.compile(r'(href|action)="/api/[^"?]+\.\w+["?]')


@pytest.fixture
def addresses(trained, owner):
    routes.fill(owner)
    return routes.addresses()


def statuses(client, verbs, address):
    """A redirect to the sign-in page counts as 401."""
    found = set()
    for verb in verbs:
        with rolled_back():
            response = getattr(client, verb)(address)
        is_sent_away = response.status_code == 302 and response["Location"].startswith("/sign-in/")
        found.add(401 if is_sent_away else response.status_code)
    return found - NO_SUCH_VERB


def is_let_in(found):
    return bool(found - {401, 403, 404})


def test_every_route_is_listed():
    assert sorted(routes.routes()) == sorted([*PUBLIC, *SIGNED_IN, *ADMINISTRATORS, *IN_PROJECT])


def test_each_visitor_gets_just_as_far_as_they_should(
    addresses, owner, reviewer, annotator, viewer, outsider
):
    """An outsider is not even told that a thing exists. The API is tried by token too."""
    Membership.objects.filter(user=viewer.user).update(can_download=True)
    # An annotator opens only a sentence that they have answered.
    first = Sentence.objects.earliest("id")
    first.comment_set.create(project=owner.project, user=annotator.user, text="迷う", request_id=uuid.uuid4())
    visitors = [
        (None, "", 401),
        (outsider, "", 404),
        (viewer, "mv", 403),
        (annotator, "ma", 403),
        (reviewer, "mvar", 403),
        (owner, "mvaro", 403),
    ]
    wrong = []
    for place, verbs in enumerate([READS, WRITES]):
        for route, least in sorted(IN_PROJECT.items(), key=lambda pair: pair[0] in ERASING):
            for person, roles, refusal in visitors:
                clients = [person.browser, person.api] if person else [Client()]
                for client in clients if route.startswith("api/") else clients[:1]:
                    found = statuses(client, verbs, addresses[route])
                    if not (is_let_in(found) if least[place] in roles else found <= {refusal}):
                        wrong.append((route, verbs[0], person and person.user.username, found))
    assert wrong == []


def test_a_stranger_gets_nothing(client):
    for route in [*SIGNED_IN, *ADMINISTRATORS]:
        assert statuses(client, READS + WRITES, "/" + route.replace("ID", "1")) == {401}, route


def test_only_an_administrator_manages_accounts(owner, reviewer, annotator, outsider):
    def tried(person, route):
        return statuses(person.browser, READS + WRITES, "/" + route.replace("ID", str(annotator.user.pk)))

    for route in ADMINISTRATORS:
        assert [tried(person, route) for person in (outsider, annotator, reviewer, owner)] == [{403}] * 4, (
            route
        )
    users.change_rights(user=outsider.user, by=None, is_superuser=True)
    assert [route for route in ADMINISTRATORS if not is_let_in(tried(outsider, route))] == []


def test_whatever_route_serves_a_file_logs_it_and_takes_the_right_to_download(
    addresses, owner, reviewer, viewer
):
    Membership.objects.update(can_download=False)  # Which means nothing for an owner.
    served = {}
    for route, address in addresses.items():
        before = Event.objects.latest("id").pk
        response = owner.browser.get(address)
        logged = list(Event.objects.filter(id__gt=before).values_list("user_name", "project", "action"))
        if response.streaming or "Content-Disposition" in response:
            served[route] = logged
            assert IN_PROJECT[route][0] not in "ma"
        else:
            assert logged == [], route
    assert len(served) >= 4
    for route, logged in served.items():
        assert logged == [("owner", owner.project.pk, "download-model" if "model" in route else "export")]
    for person in (reviewer, viewer):
        for route, address in addresses.items():
            response = person.browser.get(address)
            if route in served:
                assert (response.status_code, person.api.get(address).status_code) == (403, 403), route
            else:
                assert not FILE_LINK.search(response.text), route


def test_the_schema_is_valid(tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yml")
    assert "/api/projects/{id}/next/" in (tmp_path / "schema.yml").read_text()


def test_the_reference_page_lists_every_call(annotator):
    page = annotator.page("/api/docs/")
    assert page.count("<summary>") > sum(route.startswith("api/") for route in IN_PROJECT)
    assert "<code>request_id</code> (required)" in page
