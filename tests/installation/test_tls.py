"""TLS from the web server itself."""

import hashlib
import ipaddress
import os
import re
import socket
import ssl
import subprocess

import pytest
import requests

from annotator.runtime.webserver import certificates, site
from annotator.runtime.webserver.ports import Port
from extractor import InputError
from tests.server import Server

PASSWORD = "a long enough phrase"


@pytest.fixture
def issue(find_program, tmp_path):
    """A certificate and its key, as an operator would bring them."""

    def run(name, key="rsa:2048", *options):
        paths = tmp_path / f"{name}.crt", tmp_path / f"{name}.key"
        command = [find_program("openssl"), "req", "-x509", "-newkey", key, "-subj", "/CN=youin"]
        command += [
            "-addext",
            f"subjectAltName=DNS:*.example,DNS:{name}",
            "-out",
            paths[0],
            "-keyout",
            paths[1],
        ]
        subprocess.run([*command, *(options or ["-nodes"])], check=True, capture_output=True)
        return paths

    return run


@pytest.fixture
def configure(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "environ", {"YOUIN_DATA_DIR": str(tmp_path)})
    return lambda host, *files: site.configure(
        host, Port(ipaddress.ip_address(host), 8000), *(files or [None] * 2)
    )


def browser(certificate):
    session = requests.Session()
    session.trust_env, session.verify = False, str(certificate)
    return session


def test_beyond_the_loopback_it_serves_tls_with_the_certificate_whose_fingerprint_it_prints(tmp_path):
    def served_fingerprint():
        pem = ssl.get_server_certificate(("127.0.0.1", server.port))
        return hashlib.sha256(ssl.PEM_cert_to_DER_cert(pem)).digest().hex(":").upper()

    with Server(tmp_path, "--host", "0.0.0.0", command="web") as server:
        assert server.first_link().startswith(f"https://{socket.gethostname()}:{server.port}/join/")
        assert (fingerprint := served_fingerprint()) in server.log.read_text()
        assert (tmp_path / "data/tls/key.pem").stat().st_mode & 0o077 == 0

        person, url = browser(tmp_path / "data/tls/certificate.pem"), f"https://127.0.0.1:{server.port}"
        link = url + re.search("/join/.*", server.first_link())[0]
        assert "Strict-Transport-Security" not in person.get(link).headers
        form = {"username": "佐藤", "password1": PASSWORD, "password2": PASSWORD}
        person.post(
            link, form | {"csrfmiddlewaretoken": person.cookies["csrftoken"]}, headers={"Origin": url}
        )
        assert person.get(f"{url}/api/account/").json()["username"] == "佐藤"
        assert all(cookie.secure for cookie in person.cookies)
        with pytest.raises(requests.ConnectionError):
            person.get(server.url)

        server.stop()
        server.start()
        assert served_fingerprint() == fingerprint


def test_it_serves_a_given_certificate_to_old_and_new_clients(tmp_path, issue):
    certificate, key = issue("localhost")
    with Server(tmp_path, "--certificate", certificate, "--key", key, command="web") as server:
        assert browser(certificate).get(f"https://localhost:{server.port}/sign-in/").ok
        old = ssl.create_default_context(cafile=certificate)
        old.maximum_version = ssl.TLSVersion.TLSv1_2
        with old.wrap_socket(
            socket.create_connection(("127.0.0.1", server.port)), server_hostname="localhost"
        ) as tls:
            assert tls.version() == "TLSv1.2"
        assert not (tmp_path / "data/tls").exists()


def test_links_name_the_host_of_a_given_certificate(configure, issue):
    assert configure("0.0.0.0", *issue("youin.bank.example")).url == "https://youin.bank.example:8000"


@pytest.mark.parametrize(
    ("host", "url"), [("127.0.0.1", "http://127.0.0.1:8000"), ("::1", "http://[::1]:8000")]
)
def test_the_loopback_needs_no_tls(configure, host, url):
    assert configure(host) == site.Site(url, None)


def test_a_base_url_leaves_tls_to_the_operator_but_an_empty_one_does_not(configure):
    os.environ["YOUIN_BASE_URL"] = "https://youin.bank.example/"
    assert configure("0.0.0.0") == site.Site("https://youin.bank.example", None)
    os.environ["YOUIN_BASE_URL"] = ""
    assert configure("192.0.2.7").is_self_signed


def test_a_generated_certificate_is_replaced_only_once_it_has_expired(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(certificates, "VALID_DAYS", 0.5)  # It starts a day ago.
        expired = certificates.generated(tmp_path, "first")
    fresh = certificates.generated(tmp_path, "first")
    assert expired.fingerprint != fresh.fingerprint == certificates.generated(tmp_path, "second").fingerprint


def test_what_cannot_serve_tls_is_refused_with_the_cure(issue, request):
    (certificate, key), (_, other_key) = issue("one"), issue("other")
    cases = [
        ((certificate, None), "Give both"),
        ((certificate, other_key), "its key as PEM files"),
        ((certificate, key.with_name("missing")), "its key as PEM files"),
        (issue("locked", "rsa:2048", "-passout", "pass:secret"), "no passphrase"),
        (issue("odd", "ec", "-pkeyopt", "ec_paramgen_curve:P-521", "-nodes"), "P-256"),
        ((certificate, key), "must start with https"),
    ]
    configure = request.getfixturevalue("configure")
    os.environ["YOUIN_BASE_URL"] = "http://youin.bank.example"
    for files, cure in cases:
        with pytest.raises(InputError, match=cure):
            configure("0.0.0.0", *files)
