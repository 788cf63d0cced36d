"""Make the manual's screenshots from the demo: `python -m tests.browser.screenshots`.

The team is five scripts. Four copy the starter's answers with a few slips, and the fifth answers at random.
"""

import random
import shutil
import tempfile
import uuid
from pathlib import Path

from playwright.sync_api import sync_playwright

from extractor.sentences import LABELS
from tests.browser.screen import PASSWORD
from tests.server import Server, wait_for

IMAGES = Path(__file__).parents[2] / "docs" / "images"
SLIPS = (0.03, 0.05, 0.08, 0.12, 1)
ENROL = """
from annotator.models import Membership, Project, Role, User
Project.objects.update(retrained_through=2**62)  # No model is to learn from the demo's notes.
for user in User.objects.filter(username__startswith="person"):
    user.username = user.username.replace("person", "script-")
    user.save()
    Membership.objects.create(project_id=1, user=user, role=Role.ANNOTATOR)
"""


def settle(admin):
    wait_for(lambda: all(job["state"] not in ("queued", "running") for job in admin.list("projects/1/jobs/")))


def label_as_a_team(server, admin):
    rng, team = random.Random(0), server.team(len(SLIPS))
    server.shell(ENROL)
    answers = {row["id"]: row["label"] for row in admin.list("projects/1/sentences/")}
    admin.send("PATCH", "projects/1/", b'{"second_percent": 100}')

    def save(client, card, label, **more):
        sent = {"request_id": str(uuid.uuid4()), "duration_ms": rng.randrange(2000, 6000)}
        client.post("projects/1/labels/", sentence=card["id"], label=label, **sent, **more)

    for _ in range(4):  # Rulings along the way, so that checks begin.
        for client, slips in rng.sample(40 * list(zip(team, SLIPS, strict=True)), 40 * len(team)):
            for card in client.post("projects/1/next/", count=1)[:1]:
                save(client, card, rng.choice(LABELS) if rng.random() < slips else answers[card["id"]])
        while cards := admin.post("projects/1/next/", ruling=True):
            save(admin, cards[0], answers[cards[0]["id"]], ruling=True)


def take_all(server, page):
    def take(name, path, ready="main"):
        page.goto(server.url + path)
        page.locator(ready).first.wait_for()
        page.screenshot(path=IMAGES / f"{name}.png")

    admin = server.client("admin")
    settle(admin)
    take("dashboard", "/projects/1/")
    take("brief", "/companies/1/brief/")
    take("labelling", "/projects/1/label/", "#sentence")
    take("causes", "/projects/1/causes/", "#sentence")
    label_as_a_team(server, admin)
    settle(admin)
    take("team", "/projects/1/team/")
    admin.post("projects/1/gold-sets/", name="面談記録")
    take("gold-set", "/gold-sets/1/")


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(Path(folder), "--demo") as server,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(locale="ja", viewport={"width": 1280, "height": 800})
        page.goto(server.first_link())
        for field, value in {"username": "lead", "password1": PASSWORD, "password2": PASSWORD}.items():
            page.fill(f"[name={field}]", value)
        page.keyboard.press("Enter")
        page.wait_for_url(lambda url: "/join/" not in url)
        take_all(server, page)
