"""A project's menu, and the tabs within each of its items."""

from dataclasses import dataclass
from typing import NamedTuple

from django.urls import reverse
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from annotator.models import Project, Role


class Tab(NamedTuple):
    route: str
    title: Promise
    role: Role
    children: tuple[str, ...] = ()  # The routes of the pages below it.


class Item(NamedTuple):
    """Someone who may open only one of its tabs sees that tab's title in its place."""

    tabs: list[Tab]
    title: Promise | None = None


class Group(NamedTuple):
    heading: Promise | None
    items: list[Item]


RESULTS = [
    Tab("drivers", _("Drivers"), Role.VIEWER, ("driver",)),
    Tab("companies", _("Companies"), Role.VIEWER, ("company", "brief", "edit-company", "company-impact")),
    Tab("documents", _("Documents"), Role.VIEWER, ("document",)),
    Tab("sentences", _("Search"), Role.VIEWER, ("sentence",)),
]
SCREENS = [
    Tab("label", _("Start labelling"), Role.ANNOTATOR),
    Tab("confirm-causes", _("Confirm causes"), Role.ANNOTATOR),
]
LABELS = [
    Tab("my-labels", _("My labels"), Role.ANNOTATOR),
    Tab("feedback", _("Feedback"), Role.ANNOTATOR),
    Tab("guideline", _("Guideline"), Role.ANNOTATOR),
    Tab("practice", _("Practice"), Role.ANNOTATOR, ("practice-sentences",)),
    Tab("team", _("Team and agreement"), Role.REVIEWER),
    Tab("rechecks", _("Re-checks"), Role.ANNOTATOR, ("recheck", "new-recheck")),
    Tab("disputes", _("Check these labels"), Role.REVIEWER),
    Tab("exclude", _("Exclusions"), Role.OWNER),
    Tab("queue", _("Queue"), Role.OWNER),
]
QUALITY = [
    Tab("audits", _("Audits"), Role.REVIEWER, ("audit", "audit-errors", "preview-audit")),
    Tab(
        "gold-sets",
        _("Gold sets"),
        Role.REVIEWER,
        ("gold-set", "gold-difference", "source-scores", "preview-gold-set"),
    ),
]
MODELS = [
    Tab("models", _("Models and jobs"), Role.REVIEWER),
    Tab("progress", _("Progress"), Role.REVIEWER),
    Tab("extractions", _("Extractions"), Role.REVIEWER),
    Tab("sources", _("Sources of suggestions"), Role.REVIEWER, ("source",)),
    Tab("clues", _("Clue expressions"), Role.REVIEWER),
    Tab("watchers", _("Watchers look-alikes"), Role.OWNER),
]
PROJECT = [
    Tab("overview", _("Overview"), Role.ANNOTATOR, ("project",)),
    Tab("imports", _("Imports"), Role.OWNER, ("import", "import-impact")),
    Tab("members", _("Members"), Role.OWNER, ("invite", "removal")),
    Tab("settings", _("Settings"), Role.OWNER),
    Tab("log", _("Log"), Role.OWNER),
]
MENU = [
    Group(_("Results"), [Item([tab]) for tab in RESULTS]),
    Group(_("Labelling"), [*(Item([tab]) for tab in SCREENS), Item(LABELS, _("Labels and team"))]),
    Group(None, [Item(QUALITY, _("Quality")), Item(MODELS, _("Models")), Item(PROJECT, _("Project"))]),
]


@dataclass
class Link:
    url: str
    title: Promise
    current: str  # Its `aria-current`: "page" on the page itself, "true" on a page within it, else "false".


@dataclass
class Navigation:
    groups: list[tuple[Promise | None, list[Link]]]
    tabs: list[Link]  # Of the current item, if it has several.


def navigation_for(project: Project, route: str) -> Navigation:
    """What the person for whom the project was fetched sees on the page of this route."""
    found = Navigation([], [])
    for group in MENU:
        links = []
        for item in group.items:
            tabs = [_link(tab, project, route) for tab in item.tabs if project.allows(tab.role)]
            if len(tabs) < 2:
                links += tabs
                continue
            is_current = any(tab.current != "false" for tab in tabs)
            links.append(Link(tabs[0].url, item.title or tabs[0].title, "true" if is_current else "false"))
            if is_current:
                found.tabs = tabs
        if links:
            found.groups.append((group.heading, links))
    return found


def _link(tab: Tab, project: Project, route: str) -> Link:
    current = "page" if route == tab.route else "true" if route in tab.children else "false"
    return Link(reverse(tab.route, args=[project.pk]), tab.title, current)
