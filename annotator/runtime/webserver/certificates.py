"""The certificate for TLS: the operator's, or else one that is generated in the data folder."""

import ipaddress
import socket
import ssl
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, rsa
from filelock import FileLock

from extractor.base.disk import replace_file
from extractor.errors import InputError

VALID_DAYS = 825  # Apple's systems trust no certificate that lasts longer.


class Certificate:
    def __init__(self, path: Path, key_path: Path) -> None:
        self.path, self.key_path = path, key_path
        try:
            # With no password at all, OpenSSL would stop and ask for one.
            ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(path, key_path, password="")
            self._x509 = x509.load_pem_x509_certificate(path.read_bytes())
        except (OSError, ValueError) as error:
            raise InputError(
                "Cannot serve TLS with %(certificate)s and %(key)s (%(cause)s). "
                "Give a certificate and its key as PEM files, with no passphrase.",
                certificate=str(path),
                key=str(key_path),
                cause=str(error),
            ) from error
        if not _is_supported(self._x509.public_key()):
            raise InputError(
                "The certificate's key must be RSA of 2,048 to 4,096 bits, or ECDSA on P-256 or P-384."
            )

    @property
    def fingerprint(self) -> str:
        return self._x509.fingerprint(hashes.SHA256()).hex(":").upper()

    @property
    def host_name(self) -> str | None:
        """The first name that it is for, leaving out wildcards."""
        try:
            names = self._x509.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
        except x509.ExtensionNotFound:
            return None
        return next((name for name in names.get_values_for_type(x509.DNSName) if "*" not in name), None)

    @property
    def has_expired(self) -> bool:
        return self._x509.not_valid_after_utc < datetime.now(UTC)


def _is_supported(key: object) -> bool:
    """By Granian's TLS library, and by browsers."""
    if isinstance(key, rsa.RSAPublicKey):
        return 2048 <= key.key_size <= 4096
    return isinstance(key, ec.EllipticCurvePublicKey) and isinstance(key.curve, ec.SECP256R1 | ec.SECP384R1)


def generated(folder: Path, host: str) -> Certificate:
    """The same one until it expires, since people have checked its fingerprint."""
    path, key_path = folder / "certificate.pem", folder / "key.pem"
    folder.mkdir(exist_ok=True)
    with FileLock(folder / "lock"):
        if not path.exists() or Certificate(path, key_path).has_expired:
            key = ec.generate_private_key(ec.SECP256R1())
            pem = serialization.Encoding.PEM
            path.unlink(missing_ok=True)  # It is written last, so a start that dies here leaves no odd pair.
            replace_file(
                key_path,
                key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()),
            )
            replace_file(path, _self_signed(key, host).public_bytes(pem))
        return Certificate(path, key_path)


def _self_signed(key: ec.EllipticCurvePrivateKey, host: str) -> x509.Certificate:
    hosts = dict.fromkeys([host, socket.gethostname(), "localhost", "127.0.0.1", "::1"])
    subject = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "Youin")])
    start = datetime.now(UTC) - timedelta(days=1)  # A colleague's clock may be behind.
    return (
        x509.CertificateBuilder()
        .subject_name(subject)
        .issuer_name(subject)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(start)
        .not_valid_after(start + timedelta(days=VALID_DAYS))
        .add_extension(x509.SubjectAlternativeName(map(_alternative_name, hosts)), critical=False)
        .add_extension(x509.ExtendedKeyUsage([x509.ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        # It is no authority, so a computer that trusts it trusts nothing else for that.
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .sign(key, hashes.SHA256())
    )


def _alternative_name(host: str) -> x509.GeneralName:
    try:
        return x509.IPAddress(ipaddress.ip_address(host))
    except ValueError:
        return x509.DNSName(host.encode("idna").decode())
