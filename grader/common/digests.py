"""Short names for content, by which a change is noticed."""

import base64
import json
from hashlib import sha256


def file_digest(content: bytes) -> str:
    """The same whatever line ends a checkout has given the file."""
    return sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:20]


def digest(*content: object) -> str:
    """Of plain data, whatever the order of its keys."""
    return _hashed(content).hex()[:20]


def short_id(*content: object) -> str:
    """Eight characters that a person can copy into a command."""
    return base64.b32encode(_hashed(content)[:5]).decode().lower()


def _hashed(content: object) -> bytes:
    return sha256(json.dumps(content, sort_keys=True, default=str).encode()).digest()
