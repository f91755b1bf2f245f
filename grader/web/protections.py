"""Cookies, headers, forged requests and rates, all left to Flask and its extensions."""

from datetime import timedelta

from flask import Flask, current_app, request
from flask.sessions import SecureCookieSessionInterface
from flask_limiter import Limiter
from flask_talisman import Talisman
from flask_wtf import CSRFProtect

from grader.common.digests import short_id
from grader.web import counts
from grader.web.access import REQUEST_BYTES, access_to, admit, identify, person

# For each route that names no rate of its own.
PERSON_RATE = "600 per minute"
ADDRESS_RATE = "12000 per minute"  # without a link; a lecture hall may share one address
SESSION_LIFETIME = timedelta(days=14)

POLICY = {
    "default-src": "'none'",
    # Only the nonce. A page carries its scripts, or it would take keys and presses before they had come.
    "script-src": "",
    "style-src": "'self'",
    "img-src": "'self' data:",
    "connect-src": "'self'",
    "form-action": "'self'",
    "frame-ancestors": "'none'",
    "base-uri": "'none'",
}


def _asker() -> str:
    return person.id or request.remote_addr or ""


def _rate() -> str:
    """The limiter's own decorator would go through its checks a second time."""
    own = access_to(current_app, request.endpoint).rate if request.endpoint else ""
    return (own or PERSON_RATE) if person.id else ADDRESS_RATE


# For decorating routes: `csrf.exempt`, `talisman(frame_options=None, ...)`.
csrf, talisman = CSRFProtect(), Talisman()
limiter = Limiter(_asker, default_limits=[_rate], storage_uri=f"{counts.SCHEME}://")


class _Sessions(SecureCookieSessionInterface):
    def get_cookie_secure(self, app: Flask) -> bool:
        return request.is_secure


def protect(app: Flask, key: str) -> None:
    app.session_interface = _Sessions()
    app.config.update(
        SECRET_KEY=key,
        SESSION_COOKIE_NAME=f"grader-{short_id(key)}",  # two courses on one host share their cookies
        PERMANENT_SESSION_LIFETIME=SESSION_LIFETIME,
        MAX_CONTENT_LENGTH=REQUEST_BYTES,
        WTF_CSRF_TIME_LIMIT=None,  # a sheet stays open for hours
        WTF_CSRF_SSL_STRICT=False,  # it asks for a referrer, and we let none be sent
    )
    # Each adds a step before every request, and they run in this order.
    talisman.init_app(
        app,
        content_security_policy=POLICY,
        content_security_policy_nonce_in=["script-src", "style-src"],
        force_https=False,
        frame_options="DENY",
        referrer_policy="no-referrer",
        session_cookie_secure=False,  # decided for each request, above
        strict_transport_security_include_subdomains=False,
    )
    app.before_request(identify)
    limiter.init_app(app)
    app.before_request(admit)
    csrf.init_app(app)
