"""Where people reach the app, whether by TLS, and the lines that tell them so."""

import os
import socket
from pathlib import Path
from typing import NamedTuple

from annotator.runtime import startup
from annotator.runtime.terminal import gettext as _
from annotator.runtime.webserver import certificates
from annotator.runtime.webserver.certificates import Certificate
from annotator.runtime.webserver.ports import Port
from extractor.errors import InputError


class Site(NamedTuple):
    url: str
    certificate: Certificate | None
    is_self_signed: bool = False

    def greeting(self, invitation_path: str | None) -> str:
        running = _("Youin is running at %(url)s/ with its data in %(path)s. Ctrl-C stops it.")
        lines = [running % {"url": self.url, "path": startup.data_dir()}]
        if self.certificate and self.is_self_signed:
            warning = _(
                "Browsers will warn of its self-signed certificate, %(path)s. "
                "Go on only if they show this SHA-256 fingerprint:"
            )
            lines += [warning % {"path": self.certificate.path}, f"\n    {self.certificate.fingerprint}\n"]
        if invitation_path:
            lines += [_("Open this one-time link to create the first account:")]
            lines += [f"\n    {self.url}{invitation_path}\n"]
        return "\n".join(lines)


def configure(host: str, port: Port, certificate_path: Path | None, key_path: Path | None) -> Site:
    """Before Django starts, since its settings read the variables that this sets."""
    certificate = _given_certificate(certificate_path, key_path)
    if port.ip.is_unspecified:
        host = (certificate and certificate.host_name) or socket.gethostname()
    name = f"[{host}]" if ":" in host else host

    if base_url := os.environ.get("YOUIN_BASE_URL", "").rstrip("/"):
        if certificate and not base_url.startswith("https://"):
            raise InputError("With --certificate, YOUIN_BASE_URL must start with https://.")
        os.environ.setdefault("YOUIN_ALLOWED_HOSTS", name)
        return Site(base_url, certificate)

    # Beyond the loopback, colleagues may know this machine by any name.
    os.environ.setdefault("YOUIN_ALLOWED_HOSTS", name if port.ip.is_loopback else "*")
    if port.ip.is_loopback and not certificate:
        return Site(f"http://{name}:{port.number}", None)

    os.environ["YOUIN_BASE_URL"] = url = f"https://{name}:{port.number}"
    # HSTS would bind every port of this machine, and stop people from accepting a self-signed certificate.
    os.environ.setdefault("YOUIN_HSTS", "0")
    if certificate:
        return Site(url, certificate)
    return Site(url, certificates.generated(startup.data_dir() / "tls", host), is_self_signed=True)


def _given_certificate(path: Path | None, key_path: Path | None) -> Certificate | None:
    if path and key_path:
        return Certificate(path, key_path)
    if path or key_path:
        raise InputError("Give both --certificate and --key, or neither.")
    return None
