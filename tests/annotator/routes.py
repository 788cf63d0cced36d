"""Every route, and who may use it. A route that is not listed here fails a test."""

import io
import re
import zipfile
from contextlib import contextmanager

from django.db import transaction
from django.urls import URLResolver, get_resolver

from annotator import models
from tests import notes

PUBLIC = [
    "sign-in/",
    "sign-out/",
    "join/<slug:secret>/",
    "language/",
    "sso/",
    "sso/return/",
    "reset/ID/<slug:secret>/",
    "health/",
]
SIGNED_IN = [
    "",
    "projects/new/",
    "try/",
    "account/",
    "account/password/",
    "account/sso/",
    "account/time-zone/",
    "account/tokens/new/",
    "account/tokens/ID/revoke/",
    "api/projects/",
    "api/methods/",
    "api/try/",
    "api/account/",
    "api/account/password/",
    "api/tokens/",
    "api/tokens/ID/",
    "api/schema/",
    "api/docs/",
]
ADMINISTRATORS = [
    "users/",
    "users/ID/rights/",
    "users/ID/reset/",
    "log/",
    "api/users/",
    "api/users/ID/",
    "api/users/ID/reset/",
    "api/events/",
]

# Who may GET, and who may write: any member, a viewer, an annotator, a reviewer, an owner, or - for nobody.
# Reviewers and owners may do whatever viewers and annotators may. A file takes the right to download too.
IN_PROJECT = {
    "projects/ID/": "mm",
    "projects/ID/overview/": "aa",
    "projects/ID/drivers/": "vv",
    "projects/ID/drivers/companies/": "vv",
    "projects/ID/label/": "aa",
    "projects/ID/causes/": "aa",
    "projects/ID/models/causes/train/": "-o",
    "projects/ID/models/causes/pin/": "-o",
    "projects/ID/extractions/causes/": "-r",
    "audits/ID/causes/": "rr",
    "audits/ID/causes/start/": "-r",
    "projects/ID/my-labels/": "aa",
    "projects/ID/guideline/": "aa",
    "projects/ID/guideline/preview/": "-o",
    "projects/ID/practice/": "aa",
    "projects/ID/practice/start/": "-a",
    "projects/ID/practice/round/": "aa",
    "projects/ID/practice/answer/": "-a",
    "projects/ID/practice/sentences/": "rr",
    "sentences/ID/practice/add/": "-r",
    "sentences/ID/practice/remove/": "-r",
    "projects/ID/imports/": "oo",
    "projects/ID/imports/new/": "-o",
    "projects/ID/sentences/": "vv",
    "projects/ID/companies/": "vv",
    "companies/ID/attributes/": "-o",
    "projects/ID/models/": "rr",
    "projects/ID/models/train/": "-o",
    "projects/ID/models/automatic/": "-o",
    "projects/ID/models/pin/": "-o",
    "projects/ID/models/starter/": "-o",
    "projects/ID/watchers/": "oo",
    "projects/ID/watchers/similarity/": "-o",
    "projects/ID/watchers/queue/": "-o",
    "projects/ID/watchers/final/": "-o",
    "projects/ID/clues/": "rr",
    "projects/ID/clues/search/": "-r",
    "projects/ID/clues/new/": "-r",
    "projects/ID/extractions/": "rr",
    "projects/ID/extractions/new/": "-r",
    "projects/ID/audits/": "rr",
    "projects/ID/audits/new/": "-r",
    "projects/ID/gold-sets/": "rr",
    "projects/ID/gold-sets/new/": "-r",
    "projects/ID/members/": "oo",
    "projects/ID/members/invite/": "-o",
    "projects/ID/log/": "oo",
    "projects/ID/delete/": "-o",
    "projects/ID/settings/": "oo",
    "projects/ID/settings/filters/": "-o",
    "projects/ID/settings/dictionary/": "-o",
    "projects/ID/settings/dictionary/clear/": "-o",
    "projects/ID/progress/": "rr",
    "projects/ID/progress/measure/": "-r",
    "projects/ID/progress/threshold/": "-o",
    "projects/ID/progress/aim/": "-o",
    "projects/ID/disputes/": "rr",
    "projects/ID/disputes/new/": "-r",
    "projects/ID/rulings/": "rr",
    "projects/ID/documents/": "vv",
    "projects/ID/documents/edit/": "-o",
    "imports/ID/discard/": "-o",
    "companies/ID/split/": "-o",
    "audits/ID/discard/": "-r",
    "gold-sets/ID/discard/": "-r",
    "gold-sets/ID/licence/": "-o",
    "projects/ID/team/": "rr",
    "projects/ID/queue/": "oo",
    "projects/ID/exclusions/": "oo",
    "projects/ID/exclusions/new/": "-o",
    "exclusions/ID/take-back/": "-o",
    "members/ID/removal/": "oo",
    "projects/ID/rechecks/": "aa",
    "projects/ID/rechecks/preview/": "rr",
    "projects/ID/rechecks/new/": "-r",
    "rechecks/ID/": "rr",
    "rechecks/ID/label/": "aa",
    "rechecks/ID/close/": "-r",
    "api/projects/ID/exclusions/": "oo",
    "api/projects/ID/exclusions/preview/": "o-",
    "api/exclusions/ID/": "oo",
    "api/projects/ID/rechecks/": "ar",
    "api/rechecks/ID/": "a-",
    "api/rechecks/ID/close/": "-r",
    "api/rechecks/ID/changes/": "r-",
    "projects/ID/queue/narrow/": "-o",
    "projects/ID/audits/preview/": "rr",
    "projects/ID/gold-sets/preview/": "rr",
    "sentences/ID/": "aa",
    "sentences/ID/reply/": "-r",
    "projects/ID/feedback/": "aa",
    "api/projects/ID/feedback/": "a-",
    "api/projects/ID/feedback/unread/": "aa",
    "api/sentences/ID/replies/": "-r",
    "audits/ID/errors/": "rr",
    "audits/ID/finish/": "-r",
    "audits/ID/release/": "-r",
    "gold-sets/ID/": "rr",
    "gold-sets/ID/evaluate/": "-r",
    "gold-sets/ID/sources/": "rr",
    "projects/ID/sources/": "rr",
    "sources/ID/": "rr",
    "sources/ID/delete/": "-o",
    "gold-sets/ID/difference/": "rr",
    "imports/ID/": "oo",
    "imports/ID/start/": "-o",
    "imports/ID/impact/": "oo",
    "imports/ID/erase/": "-o",
    "companies/ID/edit/": "oo",
    "companies/ID/rename/": "-o",
    "companies/ID/merge/": "-o",
    "companies/ID/impact/": "oo",
    "companies/ID/erase/": "-o",
    "jobs/ID/cancel/": "-o",
    "clues/ID/judge/": "-r",
    "companies/ID/": "vv",
    "companies/ID/brief/": "vv",
    "documents/ID/": "vv",
    "documents/ID/strip/": "rr",
    "sentences/ID/place/": "vv",
    "sentences/ID/why/": "rr",
    "audits/ID/": "rr",
    "audits/ID/review/": "rr",
    "members/ID/role/": "-o",
    "members/ID/remove/": "-o",
    "invitations/ID/revoke/": "-o",
    "api/projects/ID/": "mo",
    "api/projects/ID/next/": "-a",
    "api/projects/ID/labels/": "aa",
    "api/projects/ID/confirmations/": "aa",
    "api/projects/ID/cause-searches/": "-r",
    "api/projects/ID/cause-models/": "ro",
    "api/projects/ID/pinned-cause-model/": "-o",
    "api/audits/ID/causes/": "-r",
    "api/projects/ID/later/": "-a",
    "api/projects/ID/comments/": "-a",
    "api/projects/ID/guideline/": "a-",
    "api/projects/ID/guideline/versions/": "a-",
    "api/projects/ID/guideline/preview/": "-o",
    "api/projects/ID/practice/": "aa",
    "api/projects/ID/practice/answers/": "-a",
    "api/projects/ID/practice/sentences/": "r-",
    "api/sentences/ID/practice/": "-r",
    "api/projects/ID/delete/": "-o",
    "api/projects/ID/events/": "o-",
    "api/projects/ID/members/": "o-",
    "api/projects/ID/invitations/": "oo",
    "api/projects/ID/imports/": "oo",
    "api/projects/ID/sentences/": "v-",
    "api/projects/ID/sentences/companies/": "v-",
    "api/projects/ID/sentences/report.xlsx": "v-",
    "api/projects/ID/companies/": "v-",
    "api/projects/ID/attributes/": "v-",
    "api/projects/ID/models/": "ro",
    "api/projects/ID/models/automatic/": "-o",
    "api/projects/ID/pinned-model/": "-o",
    "api/projects/ID/starter/": "ro",
    "api/projects/ID/watchers/": "o-",
    "api/projects/ID/watchers/similarity/": "-o",
    "api/projects/ID/watchers/final/": "-o",
    "api/projects/ID/jobs/": "r-",
    "api/projects/ID/clues/": "rr",
    "api/projects/ID/clue-searches/": "-r",
    "api/projects/ID/filter-measurements/": "-o",
    "api/projects/ID/dictionary/": "oo",
    "api/projects/ID/extractions/": "rr",
    "api/projects/ID/audits/": "rr",
    "api/projects/ID/gold-sets/": "rr",
    "api/members/ID/": "-o",
    "api/invitations/ID/": "-o",
    "api/imports/ID/": "oo",
    "api/imports/ID/start/": "-o",
    "api/imports/ID/impact/": "o-",
    "api/companies/ID/": "vo",
    "api/companies/ID/merge/": "-o",
    "api/companies/ID/impact/": "o-",
    "api/jobs/ID/": "r-",
    "api/jobs/ID/cancel/": "-o",
    "api/clues/ID/": "-r",
    "api/projects/ID/overview/": "a-",
    "api/projects/ID/sentences/export.jsonl": "v-",
    "api/sentences/ID/explanation/": "r-",
    "api/projects/ID/drivers/": "v-",
    "api/projects/ID/drivers/dashboard/": "v-",
    "api/projects/ID/drivers/companies/": "v-",
    "api/projects/ID/drivers/phrases/": "v-",
    "api/companies/ID/drivers/": "v-",
    "api/companies/ID/brief/": "v-",
    "api/companies/ID/timeline/": "v-",
    "api/documents/ID/scores/": "r-",
    "api/audits/ID/": "rr",
    "api/audits/ID/report.json": "r-",
    "api/companies/ID/split/": "-o",
    "api/projects/ID/documents/": "v-",
    "api/documents/ID/": "vo",
    "api/projects/ID/progress/": "rr",
    "api/projects/ID/disputes/": "rr",
    "api/projects/ID/team/": "r-",
    "api/projects/ID/audits/preview/": "r-",
    "api/projects/ID/gold-sets/preview/": "r-",
    "api/models/ID/model.zip": "o-",
    "api/sentences/ID/history/": "a-",
    "api/audits/ID/finish/": "-r",
    "api/audits/ID/release/": "-r",
    "api/audits/ID/errors/": "r-",
    "api/audits/ID/report.xlsx": "r-",
    "api/gold-sets/ID/": "rr",
    "api/gold-sets/ID/licence/": "-o",
    "api/gold-sets/ID/difference/": "r-",
    "api/gold-sets/ID/evaluations/": "rr",
    "api/gold-sets/ID/sources/": "r-",
    "api/projects/ID/sources/": "r-",
    "api/sources/ID/": "ro",
    "api/sources/ID/predictions/": "r-",
    "api/gold-sets/ID/export.jsonl": "r-",
}
TABLES = {
    "projects": models.Project,
    "imports": models.Import,
    "companies": models.Company,
    "jobs": models.Job,
    "models": models.TrainedModel,
    "sentences": models.Sentence,
    "clues": models.Clue,
    "documents": models.Document,
    "audits": models.Audit,
    "gold-sets": models.GoldSet,
    "members": models.Membership,
    "exclusions": models.Exclusion,
    "rechecks": models.Recheck,
    "invitations": models.Invitation,
    "sources": models.SuggestionSource,
}


def routes(patterns=None, prefix=""):
    for pattern in patterns or get_resolver().url_patterns:
        route = prefix + str(pattern.pattern).replace("<int:pk>", "ID").replace("<slug:extension>", "jsonl")
        yield from routes(pattern.url_patterns, route) if isinstance(pattern, URLResolver) else [route]


def fill(owner):
    """Give a trained project a row of every table that an address can name."""
    predicted = {"text": models.Sentence.objects.corpus(owner.project).earliest("id").text, "label": "wrong"}
    owner.upload("llm.jsonl", notes.jsonl([predicted]), labels_by="model")
    owner.run("extractions/")
    for path, body in (("audits/", {"size": 3}), ("gold-sets/", {}), ("invitations/", {"role": "annotator"})):
        owner.post(path, **body)
    owner.post("rechecks/", name="見直し", scope={"label": "related"})
    former, _ = models.User.objects.get_or_create(username="former")
    models.Exclusion.objects.create(project=owner.project, person=former, user=owner.user)


def addresses(**chosen):
    """Each route inside a project, with the id of the first row of its table unless another is chosen."""
    ids = {name: table.objects.earliest("id").pk for name, table in TABLES.items()} | chosen
    return {
        route: "/" + route.replace("ID", str(ids[re.search(r"([\w-]+)/ID", route)[1]]))
        for route in IN_PROJECT
    }


@contextmanager
def rolled_back():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def body_of(response):
    content = b"".join(response.streaming_content) if response.streaming else response.content
    if content.startswith(b"PK"):  # A workbook: its text is compressed, and it records when it was made.
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            content = b"".join(archive.read(name) for name in archive.namelist() if "docProps" not in name)
    return content.decode(errors="replace")
