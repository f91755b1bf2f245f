"""A login and its launch, checked by the library, with a plain message for each check that fails."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, NoReturn, cast
from urllib.parse import parse_qs, urlsplit

import requests
from flask import Response, request
from jwt import ExpiredSignatureError
from pylti1p3.contrib.flask.message_launch import FlaskMessageLaunch
from pylti1p3.contrib.flask.oidc_login import FlaskOIDCLogin
from pylti1p3.contrib.flask.request import FlaskRequest
from pylti1p3.contrib.flask.session import FlaskSessionService
from pylti1p3.deployment import Deployment
from pylti1p3.exception import LtiException
from pylti1p3.message_launch import MessageLaunch
from pylti1p3.registration import Registration, TKeySet
from pylti1p3.tool_config.abstract import ToolConfAbstract

from grader.language import Message
from grader.web.database import Database
from grader.web.errors import Refused
from grader.web.lti import calls
from grader.web.lti.claims import Launch
from grader.web.lti.keys import SigningKeys
from grader.web.lti.platforms import Platform, Platforms

LOGIN_SECONDS = 300  # as long as the library's cookie lasts
KEYS_SECONDS = 600  # for which a platform's public keys are kept

_SCHEMA = """
CREATE TABLE IF NOT EXISTS logins (state TEXT PRIMARY KEY, nonce TEXT NOT NULL, began REAL NOT NULL);
CREATE INDEX IF NOT EXISTS logins_by_time ON logins (began);
"""
# The library reads a token before it is verified, and trips over one of another shape.
_FAILED = LtiException, AttributeError, LookupError, TypeError, ValueError

NOT_REGISTERED = Message("This link is from a platform that is not registered here. Tell your instructor.")
_OTHER_BROWSER = Message(
    "This sign-in was not begun in this browser, or took too long. Allow cookies for this site, "
    "and open the link in your course again."
)
_USED = Message("This sign-in has been used already. Open the link in your course again.")
_EXPIRED = Message("This sign-in has expired. Open the link in your course again.")
_NOT_SIGNED = Message("This sign-in does not carry the platform's signature. Tell your instructor.")
_NO_KEYS = Message("The platform did not answer when asked for its keys. Try again in a few minutes.")
_INCOMPLETE = Message("The platform did not send a whole sign-in. Open the link in your course again.")


class Handshakes:
    def __init__(self, database: Database, platforms: Platforms, keys: SigningKeys) -> None:
        self._database, self.platforms, self.keys = database, platforms, keys
        self._key_sets: dict[Platform, tuple[TKeySet, float]] = {}
        database.create(_SCHEMA)

    def platform(self, issuer: object, client_id: object) -> Platform:
        """A login may leave out the client id, which does no harm while the issuer has only one."""
        found = [
            platform
            for platform in self.platforms.all().values()
            if platform.issuer == issuer and client_id in (None, platform.client_id)
        ]
        if len(found) != 1:
            raise Refused(NOT_REGISTERED, 403)
        return found[0]

    def begin(self, launch_url: str) -> Response:
        """Sends the browser to the platform, with a cookie that the launch must bring back."""
        if not request.values.get("login_hint"):
            raise Refused(_INCOMPLETE, 400)
        asked = FlaskRequest()
        login = FlaskOIDCLogin(asked, _Registered(self), session_service=_Once(asked, self))
        onward = login.get_redirect_object(launch_url)
        sent = parse_qs(urlsplit(onward.get_redirect_url()).query)
        with self._database.writing(durable=False) as change:
            change.execute("DELETE FROM logins WHERE began < ?", (time.time() - LOGIN_SECONDS,))
            change.execute(
                "INSERT INTO logins VALUES (?, ?, ?)", (sent["state"][0], sent["nonce"][0], time.time())
            )
        return cast(Response, onward.do_redirect())

    def finish(self) -> tuple[Platform, Launch]:
        """Raises `Refused` unless this request is a launch that passes every check."""
        if not request.form.get("id_token"):
            raise Refused(_INCOMPLETE, 400)
        checked = _Checked(self)
        with _or_refuse(_INCOMPLETE):
            claims = checked.validate().get_launch_data()
            return checked.platform, Launch.model_validate(claims)

    def use_up(self, state: str, nonce: str) -> bool:
        with self._database.writing(durable=False) as change:
            login = "DELETE FROM logins WHERE state = ? AND nonce = ? AND began > ?"
            return change.execute(login, (state, str(nonce), time.time() - LOGIN_SECONDS)).rowcount == 1

    def key_sets(self, platform: Platform) -> Iterator[TKeySet]:
        """The platform's keys as we have them, and then, in case it has changed them, as it has them now."""
        kept, fetched = self._key_sets.get(platform, (None, 0))
        if kept and time.time() - fetched < KEYS_SECONDS:
            yield kept
        try:
            fresh = calls.public_keys(platform)
        except (requests.RequestException, KeyError, TypeError):
            raise Refused(_NO_KEYS, 424) from None
        self._key_sets[platform] = fresh, time.time()
        yield fresh


class _Registered(ToolConfAbstract[FlaskRequest]):
    def __init__(self, handshakes: Handshakes) -> None:
        self._handshakes = handshakes

    def check_iss_has_one_client(self, iss: str) -> bool:
        return False

    def find_registration_by_params(
        self, iss: str, client_id: str, *args: Any, **keywords: Any
    ) -> Registration:
        return self._handshakes.keys.registration(self._handshakes.platform(iss, client_id))

    def find_registration_by_issuer(self, *args: Any, **keywords: Any) -> NoReturn:
        raise LtiException("A platform is known only by its issuer and its client id together.")

    find_deployment = find_registration_by_issuer

    def find_deployment_by_params(
        self, iss: str, deployment_id: str, client_id: str, *args: Any, **keywords: Any
    ) -> Deployment:
        if deployment_id not in self._handshakes.platform(iss, client_id).deployments:
            text = Message(
                "The deployment {id} is not registered here. Tell your instructor.", id=deployment_id
            )
            raise Refused(text, 403)
        return Deployment().set_deployment_id(deployment_id)


class _Once(FlaskSessionService):
    """The library's own keeps a nonce after use, and lets a token that it has seen do without the cookie."""

    def __init__(self, asked: FlaskRequest, handshakes: Handshakes) -> None:
        super().__init__(asked)
        self._handshakes = handshakes

    def check_nonce(self, nonce: str) -> bool:
        return self._handshakes.use_up(request.form["state"], nonce)

    def check_state_is_valid(self, state: str, id_token_hash: str) -> bool:
        return False

    def _set_value(self, key: str, value: object) -> None:
        """Nothing goes into the session's cookie."""


class _Checked(FlaskMessageLaunch):
    platform: Platform

    def __init__(self, handshakes: Handshakes) -> None:
        asked, self._handshakes = FlaskRequest(), handshakes
        super().__init__(asked, _Registered(handshakes), session_service=_Once(asked, handshakes))
        # The audience is checked below. `iat` would be refused from a clock that is a second ahead of ours.
        self.set_jwt_verify_options({"verify_aud": False, "verify_iat": False, "require": ["exp"]})

    def validate_state(self) -> MessageLaunch[Any, Any, Any, Any]:
        with _or_refuse(_OTHER_BROWSER):
            return super().validate_state()

    def validate_nonce(self) -> MessageLaunch[Any, Any, Any, Any]:
        with _or_refuse(_USED):
            return super().validate_nonce()

    def validate_registration(self) -> MessageLaunch[Any, Any, Any, Any]:
        """The library looks only at the first audience."""
        claims: dict[str, Any] = dict(self.get_launch_data())
        self.platform = self._handshakes.platform(claims.get("iss"), self.get_client_id())
        ours = self.platform.client_id
        if claims.get("aud") not in (ours, [ours]) or claims.get("azp", ours) != ours:
            raise Refused(NOT_REGISTERED, 403)
        return super().validate_registration()

    def validate_jwt_signature(self) -> MessageLaunch[Any, Any, Any, Any]:
        assert self._registration
        for keys in self._handshakes.key_sets(self.platform):
            self._registration.set_key_set(keys)
            with suppress(*_FAILED), _unless_expired():
                return super().validate_jwt_signature()
        raise Refused(_NOT_SIGNED, 403)


@contextmanager
def _or_refuse(reason: Message) -> Iterator[None]:
    try:
        yield
    except _FAILED:
        raise Refused(reason, 403) from None


@contextmanager
def _unless_expired() -> Iterator[None]:
    try:
        yield
    except LtiException as error:
        if isinstance(error.__cause__, ExpiredSignatureError):
            raise Refused(_EXPIRED, 403) from None
        raise
