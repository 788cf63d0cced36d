"""Starting on new, older and newer data."""

import json

from tests.installation.places import BACKUP, STORED

FIRST_RELEASE = """
    from django.db import connection
    from annotator.services.installation import schema
    schema.rebuild(first := {step for step in schema.known() if step[0] != "annotator" or step[1] < "0002"})
    projects = schema.tables(first)["annotator_project"].objects
    projects.create(name="古い")
    projects.create(name="削除済み").delete()
"""
START = """
from annotator.runtime import startup
startup.start_and_migrate(None)
from django.conf import settings
print(settings.SECRET_KEY)
"""


def start_together(place, count=3):
    processes = [place.start("-c", START) for _ in range(count)]
    outputs, errors = zip(*(process.communicate(timeout=300) for process in processes), strict=True)
    assert [process.returncode for process in processes] == [0] * count, errors
    return outputs, "".join(errors)


def new_project_id(place):
    return int(place.python("from annotator.models import Project; print(Project.objects.create().pk)"))


def test_first_starts_at_once_share_one_secret_and_close_the_folders_to_others(new_place, tmp_path):
    place = new_place("place", YOUIN_FILES_DIR=str(tmp_path / "shared"))
    for folder in (place.data, place.files):
        folder.mkdir(parents=True)
        folder.chmod(0o755)
    secrets, _ = start_together(place)
    assert set(secrets) == {(place.data / "secret-key").read_text() + "\n"}
    assert place.sql("SELECT count(*) FROM django_migrations GROUP BY app, name HAVING count(*) > 1") == []
    made = [place.data, place.files, *place.data.rglob("*"), *place.files.rglob("*")]
    assert not [path for path in made if path.stat().st_mode & 0o077]


def test_a_folder_that_is_everyones_is_left_as_it_is(new_place):
    place = new_place("place")
    place.data.mkdir(parents=True)
    place.data.chmod(0o1777)
    assert "a folder of your own" in place.youin("token", "someone", expect=1)
    assert (place.data.stat().st_mode & 0o7777, list(place.data.iterdir())) == (0o1777, [])


def test_an_upgrade_happens_once_after_a_backup_that_a_newer_release_restores(new_place):
    old, elsewhere = new_place("old", sqlite=True), new_place("elsewhere")
    old.python(FIRST_RELEASE)
    assert start_together(old)[1].count("First it is backed up") == 1
    (backup,) = (old.data / "backups").iterdir()
    assert backup.name == "before-upgrade-from-0001_initial.zip"

    elsewhere.youin("restore", backup)
    for place in (old, elsewhere):
        assert place.sql("SELECT name FROM annotator_project") == [("古い",)]
        assert new_project_id(place) == 3  # 2 was the deleted one's.


def test_a_backup_needs_the_projects_files_and_does_not_upgrade_older_data(new_place, tmp_path):
    old = new_place("old")
    old.python(FIRST_RELEASE)
    assert "Check --data-dir and YOUIN_FILES_DIR" in old.youin("backup", tmp_path, expect=1)
    (old.files / "1").mkdir()
    (old.files / "1" / "model").write_text("")
    old.youin("backup", tmp_path / "backup.zip")
    assert old.sql("SELECT name FROM django_migrations WHERE app = 'annotator'") == [("0001_initial",)]


def test_every_command_refuses_a_newer_releases_data(new_place, tmp_path):
    place = new_place("place")
    place.youin("restore", BACKUP)
    formats = json.loads(original := (place.files / "formats.json").read_bytes())
    for name in ("model", "gold-set"):
        (place.files / "formats.json").write_text(json.dumps(formats | {name: formats[name] + 1}))
        assert "from a newer Youin" in place.youin("token", "someone", expect=1)
    (place.files / "formats.json").write_bytes(original)

    place.sql(
        "INSERT INTO django_migrations (app, name, applied) VALUES ('annotator', '9999_next', '2030-01-01')"
    )
    (tmp_path / "note.txt").write_text("note")
    commands = [
        *(["serve", "--port", "0"], ["web", "--port", "0"], ["worker"], ["worker", "--lane", "files"]),
        *(["import", tmp_path / "note.txt", "--project", "1"], ["backup", tmp_path], ["password", "owner"]),
    ]
    for command in commands:
        assert "from a newer Youin (annotator.9999_next)" in place.youin(*command, expect=1)
    assert "from a newer Youin" in place.run("manage.py", "migrate", expect=1)


AS_THE_FIRST_RELEASE_LEFT_IT = """
    from pathlib import Path
    from uuid import uuid4
    from annotator.services.installation import restoring, schema, upgrades
    upgrades.migrate = lambda: None
    restoring.restore(path=Path({backup!r}))
    tables = {{name.removeprefix("annotator_"): table for name, table in schema.tables(schema.applied()).items()}}
    rows = {{name: table._default_manager for name, table in tables.items()}}
    project, ruling = rows["project"].get(), rows["ruling"].get(is_current=True)
    about = dict(project=project, sentence=ruling.sentence)
    rows["comment"].create(**about, text="裁定の前", request_id=uuid4(), created_at=project.created_at)
    rows["comment"].create(**about, text="裁定の後", request_id=uuid4())
    rows["project"].update(scope={{"q": "受注", "label": "factor"}})
    rows["event"].create(project=project, action="export", subject="gold-set-1.csv")
    rows["queueitem"].filter(pk=rows["queueitem"].earliest("id").pk).update(holder=rows["user"].earliest("id"))
    company = rows["company"].exclude(pk=ruling.sentence.document.company_id).earliest("id")
    rows["job"].create(project=project, kind="erase-company", lane="files", state="failed", params={{"company_id": company.pk}})
    print(company.pk)
"""
FINISH_ERASURES = """
    from annotator.models import Job, Project
    from annotator.services.installation import upgrades
    from annotator.services.jobs import runner
    upgrades.upgrade(say=print)
    runner.run(runner.create(Project.objects.get(), Job.Kind.PURGE).pk)
"""


def test_what_the_first_release_left_half_done_is_taken_up(new_place):
    place = new_place("place")
    company = int(
        place.python(AS_THE_FIRST_RELEASE_LEFT_IT.format(backup=str(STORED / "0.1.0" / "installation.zip")))
    )
    place.python(FINISH_ERASURES)
    assert place.sql("SELECT count(*) FROM annotator_document WHERE company_id = ?", company) == [(0,)]
    assert len(list(place.data.glob("backups/*"))) == (0 if place.url else 1)  # Only SQLite gets one.
    assert place.sql("SELECT count(*) FROM annotator_trainedmodel WHERE is_erased") == [(0,)]
    answered = "SELECT text FROM annotator_comment c, annotator_ruling r WHERE r.is_current AND c.id <= r.comments_through"
    assert place.sql(answered + " AND text LIKE '裁定の_'") == [("裁定の前",)]
    assert place.sql("SELECT count(*) FROM annotator_goldset WHERE was_exported") == [(1,)]
    assert place.sql("SELECT count(*) FROM annotator_served") != [(0,)]
    assert (
        place.python("from annotator.models import Project; print(Project.objects.get().scope)")
        == "{'q': '受注'}"
    )
