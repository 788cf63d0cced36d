"""Only the hash of an invitation's or a token's secret is stored."""

import hashlib


def hash_secret(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
