"""An OpenID Connect provider on the loopback. It checks the client as a real one does, and can be made to lie."""

import base64
import hashlib
import json
import secrets
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from joserfc import jwt
from joserfc.jwk import RSAKey

CLIENT_ID, CLIENT_SECRET = "youin", "the-clients-secret"
FORM = '<form method="post"><input name="sub" aria-label="Staff number"><button>Allow</button></form>'


def new_key():
    return RSAKey.generate_key(2048, {"kid": "only"})


class Provider(ThreadingHTTPServer):
    """`claims` and `signer` go into the next ID tokens."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://localhost:{self.server_port}"  # Another site than the app's, as in real life.
        self.key = self.signer = new_key()
        self.claims, self.grants = {}, {}
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def __exit__(self, *error):
        self.shutdown()
        super().__exit__(*error)

    @property
    def settings(self):
        return {"OIDC_ISSUER": self.url, "OIDC_CLIENT_ID": CLIENT_ID, "OIDC_CLIENT_SECRET": CLIENT_SECRET}

    def id_token(self, grant):
        now = int(time.time())
        claims = {"iss": self.url, "aud": CLIENT_ID, "iat": now, "exp": now + 300}
        claims |= {"sub": grant["sub"], "nonce": grant["nonce"]} | self.claims
        if self.signer is None:
            return ".".join([*(_base64(json.dumps(part).encode()) for part in ({"alg": "none"}, claims)), ""])
        return jwt.encode({"alg": "RS256", "kid": "only"}, claims, self.signer)


def _base64(data):
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = self.server.url
        if self.path == "/.well-known/openid-configuration":
            endpoints = {f"{name}_endpoint": f"{url}/{name}" for name in ("authorization", "token")}
            self.reply(200, {"issuer": url, "jwks_uri": f"{url}/keys", **endpoints})
        elif self.path == "/keys":
            self.reply(200, {"keys": [self.server.key.as_dict(private=False)]})
        else:
            self.reply(200, FORM, {"Content-Type": "text/html"})

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        if self.path == "/token":
            self.exchange(form)
            return
        grant, code = dict(parse_qsl(urlsplit(self.path).query)) | form, secrets.token_hex()
        self.server.grants[code] = grant
        query = urlencode({"code": code, "state": grant["state"]})
        self.reply(303, "", {"Location": f"{grant['redirect_uri']}?{query}"})

    def exchange(self, form):
        grant = self.server.grants.pop(form.get("code"), {})
        credentials = base64.b64encode(f"{CLIENT_ID}:{CLIENT_SECRET}".encode()).decode()
        if (
            self.headers["Authorization"] == f"Basic {credentials}"
            and grant.get("redirect_uri") == form["redirect_uri"]
            and grant["code_challenge"] == _base64(hashlib.sha256(form["code_verifier"].encode()).digest())
        ):
            self.reply(
                200, {"access_token": "x", "token_type": "Bearer", "id_token": self.server.id_token(grant)}
            )
        else:
            self.reply(400, {"error": "invalid_grant"})

    def reply(self, status, body, headers=None):
        self.send_response(status)
        for name, value in (headers or {"Content-Type": "application/json"}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

    def log_message(self, *_):
        pass
