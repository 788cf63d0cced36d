"""Someone who uses the app, through its API and its pages."""

import json
import uuid

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from rest_framework.test import APIClient

from annotator.models import Job, User
from annotator.services.accounts import api_tokens
from annotator.services.jobs import runner
from tests import notes


def run_jobs(*kinds):
    """Do what the workers would, here and now: for these kinds of job, or for all."""
    waiting = Job.objects.filter(state=Job.State.QUEUED, kind__in=kinds or Job.Kind.values).order_by("id")
    while job := waiting.first():
        runner.run(job.pk)


class Person:
    def __init__(self, name, project):
        self.project = project
        self.api = APIClient(headers={"Accept-Language": "en"})
        self.api.credentials(HTTP_AUTHORIZATION=f"Token {api_tokens.issue_token(username=name)}")
        self.user = User.objects.get(username=name)
        self.browser = Client(headers={"Accept-Language": "en"})
        self.browser.force_login(self.user)

    def url(self, path, root="/api"):
        """A path that does not start with a slash is inside the project."""
        return root + (path if path.startswith("/") else f"/projects/{self.project.pk}/{path}")

    def call(self, verb, path, expect, /, **body):
        options = {"format": "multipart"} if "file" in body else {}
        response = getattr(self.api, verb)(self.url(path), body, **options)
        assert response.status_code == expect, response.content.decode()
        return response.json() if response.content else None

    def get(self, path, expect=200, **query):
        return self.call("get", path, expect, **query)

    def post(self, path, expect=201, **body):
        return self.call("post", path, expect, **body)

    def change(self, **settings):
        return self.call("patch", "", 200, **settings)

    def download(self, path, **query):
        return b"".join(self.api.get(self.url(path), query).streaming_content)

    def rows(self, path, **query):
        return [json.loads(line) for line in self.download(path, **query).splitlines()]

    def run(self, path, expect="done", **body):
        """Start a job, and see it through. Those that it starts in turn are left waiting."""
        job = self.post(path, 202, **body)
        run_jobs(job["kind"])
        job = self.get(f"/jobs/{job['id']}/")
        assert job["state"] == expect, job
        return job

    def upload(self, name, content, expect="done", **options):
        return self.run("imports/", expect, file=SimpleUploadedFile(name, content), **options)

    def next(self, **options):
        return self.post("next/", 200, **options)

    def label(self, card, label="by wording", expect=201, **options):
        label = notes.label_of(card["text"]) if label == "by wording" else label
        body = {"sentence": card["id"], "label": label, "request_id": str(uuid.uuid4())} | options
        return self.post("labels/", expect, **body)

    def label_all(self, limit=10_000, **scope):
        seen = []
        while len(seen) < limit and (cards := self.next(**scope)):
            self.label(cards[0], **scope)
            seen.append(cards[0])
        return seen

    def texts(self, **query):
        return [row["text"] for row in self.get("sentences/", page_size=1000, **query)["results"]]

    def page(self, path, **query):
        response = self.browser.get(self.url(path, root=""), query)
        assert response.status_code == 200
        return response.text

    def submit(self, path, origin="", **form):
        """Post a form from the page `origin`, and give the page that follows."""
        referer = {"Referer": "http://testserver" + self.url(origin, root="")}
        response = self.browser.post(self.url(path, root=""), form, follow=True, headers=referer)
        assert response.status_code == 200
        return response.text
