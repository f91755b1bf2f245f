"""Our own key pair, made on first use. The private half never leaves the server's database."""

from functools import cached_property
from typing import Any

from jwcrypto.jwk import JWK
from pylti1p3.registration import Registration

from grader.web.database import Database
from grader.web.lti.platforms import Platform

_SCHEMA = """
CREATE TABLE IF NOT EXISTS own_key (id INTEGER PRIMARY KEY, private TEXT NOT NULL, public TEXT NOT NULL);
"""


class SigningKeys:
    def __init__(self, database: Database) -> None:
        self._database = database
        database.create(_SCHEMA)

    def public_set(self) -> dict[str, Any]:
        return {"keys": [Registration.get_jwk(self._pair[1])]}

    def registration(self, platform: Platform) -> Registration:
        """The platform as the library takes it."""
        private, public = self._pair
        return (
            Registration()
            .set_issuer(platform.issuer)
            .set_client_id(platform.client_id)
            .set_auth_login_url(platform.login_url)
            .set_auth_token_url(platform.token_url)
            .set_key_set_url(platform.keys_url)
            .set_tool_private_key(private)
            .set_tool_public_key(public)
        )

    @cached_property
    def _pair(self) -> tuple[str, str]:
        if not self._database.rows("SELECT id FROM own_key"):
            key = JWK.generate(kty="RSA", size=2048)
            pair = key.export_to_pem(private_key=True, password=None).decode(), key.export_to_pem().decode()
            with self._database.writing() as change:
                change.execute("INSERT OR IGNORE INTO own_key VALUES (1, ?, ?)", pair)
        private, public = self._database.rows("SELECT private, public FROM own_key")[0]
        return private, public
