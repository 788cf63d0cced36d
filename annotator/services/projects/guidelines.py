"""A project's guideline, its versions, and what changed between them."""

from datetime import datetime
from importlib.resources import files
from typing import TypedDict

from django.conf import settings
from django.db.models import Count
from django.db.models.functions import Coalesce
from django.utils import translation

from annotator.db.locks import lock_project
from annotator.errors import NotFound
from annotator.models import GuidelineVersion, Label, Project, User
from annotator.services.projects.text_changes import Change, compare


class Version(TypedDict):
    number: int
    user: str | None
    created_at: datetime
    labels: int  # Those that count, and were given under it.
    earlier_labels: int


def standard_guideline(name: str = "guideline", language: str | None = None) -> str:
    """Markdown, by default in the reader's language."""
    file_name = f"{name}.{language or translation.get_language()}.md"
    return (files("annotator") / "content" / file_name).read_text("utf-8")


def _standard_texts() -> list[str]:
    return [standard_guideline(language=code).strip() for code, _ in settings.LANGUAGES]


def guideline_of(project: Project) -> str:
    return project.guideline or standard_guideline()


def text_of(project: Project, number: int) -> str:
    """That version, as Markdown."""
    return _stored(project, number) or standard_guideline()


def _stored(project: Project, number: int) -> str:
    if number == project.guideline_version:
        return project.guideline
    version = project.guidelineversion_set.filter(number=number).first()
    if version is None:
        raise NotFound
    return version.text


def normalised(text: str) -> str:
    """The standard text, left as it is, stays blank, so that each person reads it in their own language."""
    text = text.replace("\r\n", "\n").strip()
    return "" if text in _standard_texts() else text


def save(*, project: Project, user: User | None, text: str) -> None:
    """Inside a transaction. The same text again makes no version."""
    lock_project(project)
    project.refresh_from_db(fields=["guideline", "guideline_version"])
    text = normalised(text)
    if text == normalised(project.guideline):
        return
    if project.guideline_version == 1:
        _first_version(project).save()
    project.guideline = text
    project.guideline_version += 1
    project.save(update_fields=["guideline", "guideline_version"])
    GuidelineVersion.objects.create(project=project, user=user, number=project.guideline_version, text=text)


def _first_version(project: Project) -> GuidelineVersion:
    return GuidelineVersion(project=project, number=1, text=project.guideline, created_at=project.created_at)


def versions(project: Project) -> list[Version]:
    """Newest first. A label from before there were versions belongs to the first; a file's belongs to none."""
    by_people = Label.objects.counted(project).filter(imported_in=None)
    counts = dict(
        by_people.values_list(Coalesce("guideline_version", 1)).annotate(total=Count("*")).order_by()
    )
    stored = project.guidelineversion_set.select_related("user").defer("text").order_by("-number")
    return [
        Version(
            number=version.number,
            user=version.user.username if version.user else None,
            created_at=version.created_at,
            labels=counts.get(version.number, 0),
            earlier_labels=sum(count for number, count in counts.items() if number < version.number),
        )
        for version in list(stored) or [_first_version(project)]
    ]


def changes(project: Project, old: int, new: int) -> list[Change]:
    """Nothing comes before version 1."""
    return _between(_stored(project, old), _stored(project, new)) if old else []


def draft_changes(project: Project, text: str) -> list[Change]:
    """What saving this text would change."""
    return _between(project.guideline, normalised(text))


def _between(old: str, new: str) -> list[Change]:
    """A blank stands for the standard text in the language that its editor had, whatever the reader's."""
    written = set((old or new).splitlines())
    standard = max(_standard_texts(), key=lambda text: len(written.intersection(text.splitlines())))
    return compare(old or standard, new or standard)


def last_followed(project: Project, user: User) -> int:
    """The version of the person's latest label. For a newcomer, the current one."""
    latest = Label.objects.filter(project=project, user=user).only("guideline_version").order_by("id").last()
    return (latest.guideline_version or 1) if latest else project.guideline_version
