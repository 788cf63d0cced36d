"""Real failures that quote text, through the real handlers."""

import logging
import subprocess
import sys
from urllib.parse import quote

import pytest
from django.db import connection, transaction

from annotator import tasks
from annotator.runtime import logs
from annotator.services.accounts import invitations
from annotator.services.jobs import runner

TEXT = "CONFIDENTIAL極秘"


@pytest.fixture
def log(caplog, settings):
    """What the configured handler would have written, after a check that there was a secret to keep."""
    configured = settings.LOGGING["handlers"]["stderr"]["formatter"]
    assert settings.LOGGING["formatters"][configured] == {"()": "annotator.runtime.logs.WithoutText"}

    def read():
        assert "CONFIDENTIAL" in caplog.text
        written = "\n".join(map(logs.WithoutText().format, caplog.records))
        assert not any(piece in written for piece in ("CONFIDENTIAL", "極秘", quote("極秘")))
        return written

    return read


def fail_in_the_database(*_):
    """Both databases quote the value."""
    sql = "SELECT %s::integer" if connection.vendor == "postgresql" else "SELECT json_extract('{}', %s)"
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(sql, [TEXT])


def test_a_failed_job_logs_where_and_what_but_no_text(project, owner, log, monkeypatch):
    monkeypatch.setattr("annotator.services.extractions.job.extract", fail_in_the_database)
    job = owner.run("extractions/", "failed")
    assert "CONFIDENTIAL" not in str(job)
    assert all(part in log() for part in ("in fail_in_the_database", "django.db.utils.", "That led to"))


def test_a_failed_request_logs_its_route_but_not_its_link_or_search(client, log, monkeypatch):
    monkeypatch.setattr(invitations, "find_invitation", int)
    client.raise_request_exception = False
    assert client.get("/join/CONFIDENTIAL/", {"q": TEXT}).status_code == 500
    assert "500 from /join/<slug:secret>/" in log() and log().endswith("ValueError")


def test_a_refused_form_logs_no_link(client, log):
    client.handler.enforce_csrf_checks = True
    assert client.post("/join/CONFIDENTIAL/").status_code == 403
    assert "django.security.csrf" in log()


def test_celery_logs_no_text(log, monkeypatch):
    monkeypatch.setattr(runner, "run", lambda _: float(TEXT))
    assert tasks.run_job.apply([1]).failed()
    assert "celery.app.trace" in log()


def test_a_file_error_keeps_its_cause_but_not_its_name(log, tmp_path):
    try:
        (tmp_path / TEXT).read_text()
    except OSError as error:
        logging.getLogger("annotator.test").warning("Job %s: %s", 7, error)
    logging.getLogger("library").warning(f"Odd word {TEXT}")
    logging.getLogger("library").warning("Odd word %r in row %d", TEXT, 3)
    assert "Job 7: FileNotFoundError: No such file or directory" in log()
    assert "Odd word '[withheld]' in row 3" in log()


def test_warnings_and_threads_go_through_the_same_handler():
    script = (
        "import sys, threading, warnings; from annotator import settings; from annotator.runtime import logs;"
        "logs.configure(settings.LOGGING);"
        "warnings.warn(sys.argv[1]); threading.Thread(target=int, args=sys.argv[1:]).start()"
    )
    written = subprocess.run(
        [sys.executable, "-c", script, TEXT], capture_output=True, encoding="utf-8"
    ).stderr
    assert "UserWarning (<string>, line 1)" in written and "ValueError" in written
    assert "CONFIDENTIAL" not in written
