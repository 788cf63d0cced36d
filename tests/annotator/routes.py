"""Every route, and who may use it. A route that is not listed here fails a test."""

import re
from contextlib import contextmanager

from django.db import transaction
from django.urls import URLResolver, get_resolver

from annotator import models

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
    "projects/ID/team/": "rr",
    "projects/ID/queue/": "oo",
    "projects/ID/queue/narrow/": "-o",
    "projects/ID/audits/preview/": "rr",
    "projects/ID/gold-sets/preview/": "rr",
    "sentences/ID/": "rr",
    "audits/ID/errors/": "rr",
    "audits/ID/finish/": "-r",
    "audits/ID/release/": "-r",
    "gold-sets/ID/": "rr",
    "gold-sets/ID/evaluate/": "-r",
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
    "api/sentences/ID/history/": "r-",
    "api/audits/ID/finish/": "-r",
    "api/audits/ID/release/": "-r",
    "api/audits/ID/errors/": "r-",
    "api/audits/ID/report.xlsx": "r-",
    "api/gold-sets/ID/": "rr",
    "api/gold-sets/ID/difference/": "r-",
    "api/gold-sets/ID/evaluations/": "rr",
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
    "invitations": models.Invitation,
}


def routes(patterns=None, prefix=""):
    for pattern in patterns or get_resolver().url_patterns:
        route = prefix + str(pattern.pattern).replace("<int:pk>", "ID").replace("<slug:extension>", "jsonl")
        yield from routes(pattern.url_patterns, route) if isinstance(pattern, URLResolver) else [route]


def fill(owner):
    """Give a trained project a row of every table that an address can name."""
    owner.run("extractions/")
    for path, body in (("audits/", {"size": 3}), ("gold-sets/", {}), ("invitations/", {"role": "annotator"})):
        owner.post(path, **body)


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
    return content.decode(errors="replace")
