"""`youin backup` and `youin restore`, as real processes."""

import json
import re
import threading
import zipfile
from datetime import datetime

from django.apps import apps

from tests import notes
from tests.annotator.causes import marked_rows
from tests.installation.places import BACKUP
from tests.server import Server, wait_for

AWKWARD_TEXT = "tab\t line\n return\r slash\\ \\N quote\"' 𠮷野家 \x1f \u2028"
TO_THE_MILLISECOND = re.compile(r"[\d-]{10} [\d:]{8}\.\d{3}")
ADD_WORD = "INSERT INTO annotator_userword (project_id, text) VALUES (1, ?) RETURNING id"


def content(place):
    """Everything in a SQLite installation but what a backup or a restore adds. PostgreSQL respaces JSON."""

    def plain(value):
        if isinstance(value, str) and TO_THE_MILLISECOND.fullmatch(value):  # SQLite's own clock.
            return str(datetime.fromisoformat(value))
        return json.loads(value) if isinstance(value, str) and value[:1] in ("{", "[") else value

    def rows(table):
        where = "WHERE action NOT IN ('back-up', 'restore')" if table == "annotator_event" else ""
        return [list(map(plain, row)) for row in place.sql(f"SELECT * FROM {table} {where} ORDER BY 1")]

    tables = {name: rows(name) for name in set(place.tables()) - {"django_migrations", "sqlite_sequence"}}
    indexes = sorted(place.sql("SELECT name FROM sqlite_master WHERE type = 'index'"))
    return tables, indexes, place.stored_files(), (place.data / "secret-key").read_text()


def altered(path, change):
    with zipfile.ZipFile(BACKUP) as source, zipfile.ZipFile(path, "w") as copy:
        members = {name: source.read(name) for name in source.namelist()}
        change(manifest := json.loads(members["manifest.json"]), members)
        for name, data in (members | {"manifest.json": json.dumps(manifest)}).items():
            copy.writestr(name, data)
    return path


def test_everything_survives_a_move_to_the_other_database_and_back(new_place, tmp_path):
    first, last = new_place("first", sqlite=True), new_place("last", sqlite=True)
    middle = new_place("middle", YOUIN_FILES_DIR=str(tmp_path / "shared"))
    first.youin("restore", BACKUP)
    first.sql(ADD_WORD, AWKWARD_TEXT)
    [(deleted,)] = first.sql(ADD_WORD, "消す")
    first.sql("DELETE FROM annotator_userword WHERE id = ?", deleted)
    first.sql("UPDATE annotator_clue SET entropy = CASE id WHEN 1 THEN ? ELSE ? END", float("inf"), 0.1 + 0.2)
    first.sql("UPDATE annotator_document SET fingerprint = ? WHERE id = 1", -(2**63))

    (tmp_path / "marked.jsonl").write_bytes(notes.jsonl(marked_rows(1, 9)))
    company = marked_rows(1, 9)[0]["company"]
    (tmp_path / "clients.csv").write_text(
        f"顧客番号,会社名,規模\n1,{company},大\n2,架空の新規先,小\n", "utf-8"
    )
    files = tmp_path / "marked.jsonl", tmp_path / "clients.csv"
    first.youin("import", *files, "--project", 1, "--attribute", "規模")

    middle.youin("restore", first.youin("backup", tmp_path))
    last.youin("restore", middle.youin("backup", tmp_path / "second.zip"))
    assert content(last) == content(first)
    assert len(content(last)[0]["annotator_sentence"]) >= 126
    assert len(content(last)[0]["annotator_confirmation"]) == 3
    assert len(content(last)[0]["annotator_listentry"]) == 3
    assert ("規模", "大") in last.sql("SELECT name, value FROM annotator_companyattribute")
    assert middle.sql(ADD_WORD, "次") == last.sql(ADD_WORD, "次") == [(deleted + 1,)]
    assert (tmp_path / "second.zip").stat().st_mode & 0o777 == 0o600
    assert ("back-up", str(tmp_path / "second.zip")) in middle.sql(
        "SELECT action, subject FROM annotator_event"
    )


def test_every_kind_of_column_is_one_that_the_move_has_been_tried_on():
    tried = {
        "Auto",
        "BigAuto",
        "Integer",
        "BigInteger",
        "SmallInteger",
        "PositiveInteger",
        "PositiveSmallInteger",
    }
    tried |= {"Boolean", "Float", "Char", "Text", "Date", "DateTime", "UUID", "JSON", "Binary"}
    fields = [field for table in apps.get_models() for field in table._meta.fields if not field.is_relation]
    assert {field.get_internal_type().removesuffix("Field") for field in fields} <= tried


def test_a_restored_database_has_the_indexes_and_keys_of_a_new_one(new_place):
    def structure(place):
        if not place.url:
            return sorted(place.sql("SELECT name, type FROM sqlite_master"))
        keys = "SELECT conname, pg_get_constraintdef(oid) FROM pg_constraint"
        return sorted(place.sql(f"SELECT indexname, indexdef FROM pg_indexes UNION {keys}"))

    place = new_place("place")
    place.run("manage.py", "migrate")  # A start that nobody followed up is still empty.
    new = structure(place)
    place.youin("restore", BACKUP)
    assert structure(place) == new


def test_a_backup_is_of_one_instant_and_holds_up_no_writer(new_place, tmp_path):
    source, target = new_place("source"), new_place("target")
    source.youin("restore", BACKUP)
    kept = {path: data for path, data in source.stored_files().items() if "gold-sets" not in path.parts}
    source.python(f"from tests.installation.races import back_up; back_up({str(tmp_path / 'backup.zip')!r})")
    target.youin("restore", tmp_path / "backup.zip")

    late = "SELECT count(*) FROM annotator_user WHERE username = 'late'"
    assert (source.sql(late), target.sql(late)) == ([(1,)], [(0,)])
    assert target.stored_files() == kept
    trained = "SELECT folder_name FROM annotator_trainedmodel WHERE starter_name = ''"
    named = {name for (name,) in target.sql(trained)}
    assert named == {folder.name for folder in (target.files / "1" / "models").iterdir()}
    assert target.sql("SELECT is_withdrawn FROM annotator_goldset") == [(True,)]


def test_a_backup_taken_during_labelling_and_an_import_carries_on_elsewhere(new_place, tmp_path):
    (tmp_path / "live").mkdir()
    with Server(tmp_path / "live") as live:
        client, saved, stop = live.client("admin"), [], threading.Event()
        project = client.post("projects/", name="稼働中")["id"]
        client.finish(client.upload(project, "first.jsonl", notes.jsonl(notes.rows(200))))

        def label():
            while not stop.wait(0.05):
                card = client.post(f"projects/{project}/next/")[0]
                saved.append(client.label(project, card["id"], "wrong")["sentence"])

        uploader = live.client("uploader")
        (labelling := threading.Thread(target=label)).start()
        job = uploader.upload(project, "large.jsonl", notes.jsonl(notes.rows(8000, seed=1)))
        before = wait_for(lambda: list(saved))
        done = live.youin("backup", tmp_path / "backup.zip")
        stop.set()
        labelling.join()
        assert done.returncode == 0, done.stderr

    target = new_place("target")
    target.youin("restore", tmp_path / "backup.zip")
    restored = [pk for (pk,) in target.sql("SELECT sentence_id FROM annotator_label ORDER BY id")]
    assert restored == saved[: len(restored)]
    assert len(restored) >= len(before)
    target.python(f"""
        from annotator.models import Job, Shard
        from annotator.services.jobs import runner
        for table in (Job, Shard):  # As the workers do, once the heartbeats are stale.
            table.objects.filter(state="running").update(state="queued")
        runner.run({job["id"]})
    """)
    assert target.sql("SELECT sentence_count FROM annotator_import WHERE status = 'ready' ORDER BY id") == [
        (1200,),
        (48_000,),
    ]
    assert target.sql("SELECT count(*) FROM annotator_sentence") == [(49_200,)]


def swap_table(manifest, members):
    members[manifest["tables"]["annotator_label"]["member"]] = members[manifest["secret"]["member"]]


def leave_folder(manifest, _):
    manifest["files"]["1/../../outside"] = manifest["secret"]


def test_a_damaged_or_newer_backup_is_refused_with_nothing_changed(new_place, tmp_path):
    whole, middle = BACKUP.read_bytes(), BACKUP.stat().st_size // 2
    (tmp_path / "cut").write_bytes(whole[:-100])
    (tmp_path / "flipped").write_bytes(
        whole[:middle] + bytes(b ^ 1 for b in whole[middle:][:200]) + whole[middle + 200 :]
    )
    reasons = {
        tmp_path / "cut": "is damaged",
        tmp_path / "flipped": "is damaged",
        altered(tmp_path / "swapped", swap_table): "is damaged",
        altered(tmp_path / "leaving", leave_folder): "is damaged",
        altered(tmp_path / "version", lambda m, _: m.update(version=2)): "newer Youin",
        altered(
            tmp_path / "tables", lambda m, _: m["migrations"].append(["annotator", "9999"])
        ): "newer Youin",
        altered(tmp_path / "gold", lambda m, _: m["formats"].update({"gold-set": 99})): "newer Youin",
    }
    place = new_place("place")
    for path, reason in reasons.items():
        assert reason in place.youin("restore", path, expect=1)
    assert (place.tables(), place.stored_files()) == ([], {})


def test_nothing_is_overwritten_and_an_empty_installation_is_not_backed_up(new_place, tmp_path):
    place = new_place("place")
    assert "nothing to back up" in place.youin("backup", tmp_path, expect=1)
    (place.files / "1").mkdir()
    assert "another installation's files" in place.youin("restore", BACKUP, expect=1)
    place.youin("token", "someone")
    assert "has users or projects" in place.youin("restore", BACKUP, expect=1)
    assert place.sql("SELECT username FROM annotator_user") == [("someone",)]
    (tmp_path / "taken").write_text("")
    assert "exists already" in place.youin("backup", tmp_path / "taken", expect=1)
    assert "cannot go inside" in place.youin("backup", place.files / "1", expect=1)


def die_halfway(place, work, path):
    code = f"""
        import os, pathlib
        from annotator.services.installation import backups, restoring
        {work}(path=pathlib.Path({str(path)!r}), progress=lambda share: share > 0.5 and os._exit(9))
    """
    place.python(code, expect=9)


def test_what_dies_halfway_does_not_pass_for_whole(new_place, tmp_path):
    place = new_place("place")
    die_halfway(place, "restoring.restore", BACKUP)
    assert "has not finished" in place.youin("token", "someone", expect=1)
    place.youin("restore", BACKUP)
    assert place.sql("SELECT count(*) FROM annotator_sentence") == [(120,)]

    die_halfway(place, "backups.back_up", tmp_path / "backup.zip")
    assert not (tmp_path / "backup.zip").exists()
