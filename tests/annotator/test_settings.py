"""What an installation does with no settings, and behind TLS."""

import http.client
import os
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from tests.server import Server

MANAGE = Path(__file__).parents[2] / "manage.py"
BASE_URL = "https://youin.bank.example"


@pytest.fixture(scope="module")
def behind_tls(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("YOUIN_BASE_URL", BASE_URL)
        with Server(tmp_path_factory.mktemp("tls"), command="web") as server:
            yield server


def as_proxy(server, path):
    connection = http.client.HTTPConnection("127.0.0.1", server.port)
    connection.request("GET", path, headers={"Host": urlsplit(BASE_URL).hostname})
    response = connection.getresponse()
    return response.status, response.headers, response.read().decode()


def test_the_deployment_check_is_clean(behind_tls):
    command = [sys.executable, MANAGE, "check", "--deploy", "--fail-level", "WARNING"]
    checked = subprocess.run(command, env=behind_tls.environment, capture_output=True, text=True)
    assert "no issues (0 silenced)" in checked.stdout, checked.stderr


def test_a_page_comes_through_the_proxy_with_strict_headers(behind_tls):
    status, headers, _ = as_proxy(behind_tls, "/sign-in/")
    assert (status, headers["Cache-Control"], headers["Referrer-Policy"]) == (200, "no-store", "same-origin")
    assert "Secure" in headers["Set-Cookie"] and "max-age" in headers["Strict-Transport-Security"]
    policy = dict(rule.split(" ", 1) for rule in headers["Content-Security-Policy"].split("; "))
    assert (policy["default-src"], set(policy.values())) == ("'none'", {"'none'", "'self'"})


def test_a_missing_page_shows_nothing_of_the_code(behind_tls):
    status, _, page = as_proxy(behind_tls, "/nowhere/")
    assert (status, "URLconf" in page) == (404, False)


def test_a_locked_out_administrator_gets_a_link_from_the_command_line(behind_tls):
    behind_tls.youin("token", "chief", "--admin")
    assert "The administrators are: chief" in behind_tls.youin("password", "chef").stderr
    link = behind_tls.youin("password", "chief").stdout.strip()
    assert 'name="new_password1"' in as_proxy(behind_tls, link.removeprefix(BASE_URL))[2]


def read_settings(folder, **variables):
    environment = os.environ | {"YOUIN_DATA_DIR": str(folder), **variables}
    script = "from annotator import settings; print(settings.SECRET_KEY)"
    return subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True)


def test_a_given_secret_wins_over_the_generated_one(behind_tls):
    folder, given = behind_tls.environment["YOUIN_DATA_DIR"], "0123456789" * 5
    assert len(read_settings(folder).stdout.strip()) >= 50
    assert read_settings(folder, YOUIN_SECRET_KEY=given).stdout.strip() == given


@pytest.mark.parametrize(
    ("variables", "complaint"),
    [
        ({"SECRET_KEY": "changeme"}, "too short"),
        ({"OIDC_ISSUER": "https://id.example"}, "or none"),
        (
            {"OIDC_ISSUER": "http://id.example", "OIDC_CLIENT_ID": "a", "OIDC_CLIENT_SECRET": "b"},
            "must start with",
        ),
    ],
)
def test_an_unsafe_setting_is_refused(tmp_path, variables, complaint):
    given = {f"YOUIN_{name}": value for name, value in variables.items()}
    assert complaint in read_settings(tmp_path, **given).stderr.splitlines()[-1]
