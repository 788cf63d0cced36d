"""What an annotator is told on the project's home and on the labelling screen."""

from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

from annotator.models import Label
from annotator.services.labelling import tally


def test_a_recheck_is_announced_only_to_those_who_can_answer_it(project, reviewer, annotator):
    annotator.label_all(limit=2)
    scope = {"annotator": "annotator"}
    recheck = reviewer.post("rechecks/", name="<b>見直し", scope=scope, by_others=True)["id"]
    assert reviewer.get("overview/")["waiting_rechecks"] == [{"id": recheck, "name": "<b>見直し", "count": 2}]
    for path in ("overview/", "label/"):
        assert "The re-check “&lt;b&gt;見直し” has sentences for you: 2." in reviewer.page(path)
        assert "見直し" not in annotator.page(path)
    reviewer.label_all(recheck=recheck)
    assert "見直し" not in reviewer.page("overview/")


def test_an_excluded_person_is_told_until_it_is_taken_back(project, owner, annotator):
    annotator.label_all(limit=1)
    exclusion = owner.post("exclusions/", user="annotator")["id"]
    for path in ("overview/", "label/", "causes/"):
        assert "has excluded your labels" in annotator.page(path)
    assert "has excluded your labels" not in owner.page("label/")
    owner.call("delete", f"/exclusions/{exclusion}/", 204)
    assert "has excluded your labels" not in annotator.page("label/")


def test_today_starts_at_the_persons_own_midnight_and_an_undo_leaves_it(project, annotator):
    first, second, third = annotator.label_all(limit=3)
    zone = ZoneInfo(annotator.user.time_zone)
    midnight = datetime.combine(datetime.now(zone).date(), time.min, zone)
    Label.objects.filter(sentence=first["id"]).update(created_at=midnight - timedelta(seconds=1))
    Label.objects.filter(sentence=second["id"]).update(created_at=midnight)
    assert tally.today(project, annotator.user)["count"] == 2
    annotator.label(third, None)
    assert tally.today(project, annotator.user)["count"] == 1


def test_the_owner_sets_checks_goal_and_pass_mark_on_the_queues_page(project, owner):
    form = {"strategy": project.strategy, "random_percent": 20, "second_percent": 0, "third_percent": 0}
    given = {"check_percent": 8, "daily_goal": 300, "pass_mark": 80}
    assert "have been saved" in owner.submit("queue/", **form, **given)
    assert "have been saved" not in owner.submit("queue/", **form, **given | {"pass_mark": 101})
    assert owner.get("").items() >= given.items()
    assert 'max="300"' in owner.page("label/")
