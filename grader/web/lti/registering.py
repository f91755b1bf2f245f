"""What a platform's administrator needs from us, and reading what they give back."""

import json
import re
from collections.abc import Mapping
from ipaddress import ip_address
from urllib.parse import urlsplit

from grader.common.errors import GraderError
from grader.web.lti.platforms import Platform
from grader.web.lti.tool import own_url

LONGEST_FIELD = 500

_SCOPES = (
    "lti-ags/scope/lineitem.readonly",
    "lti-ags/scope/score",
    "lti-nrps/scope/contextmembership.readonly",
)
# By field: what the form calls it.
LABELS = {
    "name": "Name",
    "issuer": "Platform ID",
    "client_id": "Client ID",
    "login_url": "Authentication request URL",
    "token_url": "Access token URL",
    "keys_url": "Public keyset URL",
}


def canvas_key(title: str) -> str:
    """The JSON of a developer key."""
    launch = own_url("launch")
    kinds = {"assignment_selection": "LtiDeepLinkingRequest", "link_selection": "LtiDeepLinkingRequest"}
    placements = [
        {"placement": at, "message_type": kind, "target_link_uri": launch} for at, kind in kinds.items()
    ]
    extension = {
        "platform": "canvas.instructure.com",
        "domain": urlsplit(launch).netloc,
        "privacy_level": "public",
        "settings": {"text": title, "placements": placements},
    }
    key = {
        "title": title,
        "description": "Regression exercises, with each student's own data",
        "oidc_initiation_url": own_url("login"),
        "target_link_uri": launch,
        "public_jwk_url": own_url("jwks"),
        "scopes": [f"https://purl.imsglobal.org/spec/{scope}" for scope in _SCOPES],
        "extensions": [extension],
    }
    return json.dumps(key, indent=2, ensure_ascii=False)


def read_platform(form: Mapping[str, str]) -> Platform:
    fields = {key: form.get(key, "").strip() for key in LABELS}
    fields |= _usual_fields(form.get("kind", ""), fields["issuer"])
    for key, text in fields.items():
        if not text or len(text) > LONGEST_FIELD or not text.isprintable():
            raise GraderError(f"{LABELS[key]}: fill it in, with at most {LONGEST_FIELD} characters.")
        if key.endswith("_url") and not _is_safe(text):
            raise GraderError(f"`{text}` is not an address that starts with https://.")
    deployments = tuple(dict.fromkeys(filter(None, re.split(r"[\s,;]+", form.get("deployments", "")))))
    if not deployments:
        raise GraderError("Deployment ID: give at least one.")
    return Platform(deployments=deployments, **fields)


def _usual_fields(kind: str, issuer: str) -> dict[str, str]:
    if kind == "canvas":
        return {
            "name": "Canvas",
            "issuer": "https://canvas.instructure.com",
            "login_url": "https://sso.canvaslms.com/api/lti/authorize_redirect",
            "token_url": "https://sso.canvaslms.com/login/oauth2/token",
            "keys_url": "https://sso.canvaslms.com/api/lti/security/jwks",
        }
    if kind == "moodle":
        root = issuer.rstrip("/")
        if not _is_safe(root):
            raise GraderError("Platform ID: give Moodle's address, such as https://moodle.example.edu")
        pages = {"login_url": "auth", "token_url": "token", "keys_url": "certs"}
        return {"name": "Moodle", "issuer": root} | {
            key: f"{root}/mod/lti/{at}.php" for key, at in pages.items()
        }
    return {}


def _is_safe(address: str) -> bool:
    """Keys that come unencrypted could be anyone's, unless they never leave this computer."""
    try:
        parts = urlsplit(address)
        host = parts.hostname or ""
        if parts.scheme == "http":
            return host == "localhost" or ip_address(host).is_loopback
        return parts.scheme == "https" and bool(host) and " " not in address
    except ValueError:
        return False
