"""A learning platform on loopback, with a made-up class.

Its LTI side is the package lti1p3platform, which others wrote: that builds and signs the launches, checks our
tokens and deep links, and guards the services. This file gives it routes and storage, and can make it fail.
"""

import threading
from datetime import datetime
from functools import cache
from urllib.parse import urlencode

from flask import Flask, jsonify, redirect, render_template_string, request
from jwcrypto.jwk import JWK
from jwt import InvalidTokenError
from lti1p3platform.exceptions import LineItemNotFoundException
from lti1p3platform.ltiplatform import LTI1P3PlatformConfAbstract
from lti1p3platform.membership import Context
from lti1p3platform.message_launch import LTIAdvantageMessageLaunchAbstract
from lti1p3platform.oidc_login import OIDCLoginAbstract
from lti1p3platform.registration import Registration
from lti1p3platform.request import Request
from lti1p3platform.response import generate_next_link
from lti1p3platform.score import UpdateScoreStatus
from lti1p3platform.service_connector import AssignmentsGradesService, NamesRoleProvisioningService
from werkzeug.serving import make_server

CLAIM = "https://purl.imsglobal.org/spec/lti/claim/"
VOCABULARY = "http://purl.imsglobal.org/vocab/lis/v2/"
LEARNER, TEACHER = f"{VOCABULARY}membership#Learner", f"{VOCABULARY}membership#Instructor"
ASSISTANT = f"{VOCABULARY}membership/Instructor#TeachingAssistant"

_FORM = """<form method="post" action="{{ launch_url }}">
<input type="hidden" name="state" value="{{ state }}">
<input type="hidden" name="id_token" value="{{ id_token }}"></form>
<script>document.forms[0].submit()</script>"""
_FRAME = '<link rel="icon" href="data:,"><h1>Campus</h1><iframe src="{{ src }}" height="400"></iframe>'


@cache
def key_pair(number):
    key = JWK.generate(kty="RSA", size=2048)
    return key.export_to_pem(private_key=True, password=None).decode(), key.export_to_pem().decode()


def person(user, name="", number="", email="", roles=(LEARNER,), **more):
    return {
        "user_id": user,
        "name": name,
        "lis_person_sourcedid": number,
        "email": email,
        "roles": list(roles),
        **more,
    }


class Campus(LTI1P3PlatformConfAbstract):
    """`host` is a name for loopback. To a browser, localhost and 127.0.0.1 are different sites."""

    def __init__(self, tool_url, client_id="client-1", host="127.0.0.1"):
        self.tool_url, self.client_id, self.port = tool_url, client_id, 0
        self.people = {"teacher": person("teacher", "Tove Teacher", roles=[TEACHER])}
        self.links, self.columns, self.scores, self.received, self.calls = {}, {}, {}, [], []
        self.page_size, self.lifetime = 2, 300
        self.claims = {}  # they replace a launch's own before it is signed
        self.trouble = lambda: None  # gives the reply to a service call, in place of the real one
        self.app = _application(self)
        self.start()
        self.url = f"http://{host}:{self.port}"
        super().__init__()

    def init_platform_config(self):
        self._registration = Registration().set_iss(self.url).set_client_id(self.client_id)
        self._registration.set_deployment_id("deployment-1").set_oidc_login_url(f"{self.tool_url}/lti/login")
        self._registration.set_launch_url(f"{self.tool_url}/lti/launch")
        self._registration.set_deeplink_launch_url(f"{self.tool_url}/lti/launch")
        self._registration.set_tool_key_set_url(f"{self.tool_url}/lti/jwks")
        self.use_key(1)

    def get_registration_by_params(self):
        return self._registration

    def use_key(self, number, *, published=None):
        self._registration.set_platform_private_key(key_pair(number)[0])
        self._registration.set_platform_public_key(key_pair(published or number)[1])

    def start(self):
        self._server = make_server("127.0.0.1", self.port, self.app, threaded=True)
        self.port = self._server.port
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def stop(self):
        self._server.shutdown()
        self._server.server_close()

    @property
    def details(self):
        """What its administrator sends back, as the form takes it."""
        urls = {f"{name}_url": f"{self.url}/{name}" for name in ("login", "token", "keys")}
        return {
            "name": "Campus",
            "issuer": self.url,
            "client_id": self.client_id,
            "deployments": "deployment-1",
        } | urls

    def add(self, *people):
        self.people |= {each["user_id"]: each for each in people}

    def address(self, user, link="", course="stats"):
        """Where `user` opens a link. The link `pick` is the dialogue that adds one."""
        return f"{self.url}/open?{urlencode({'user': user, 'hint': f'{course}/{link}'})}"

    def gradebook(self, link):
        return {
            user: s["scoreGiven"] for (at, user), s in self.scores.items() if at == link and "scoreGiven" in s
        }


class _Request(Request):
    def build_metadata(self, request):
        parts = {"get_data": request.args.to_dict(), "form_data": request.form.to_dict()}
        if "page" in request.args:
            parts["get_data"]["page"] = int(request.args["page"])
        return parts | {
            "method": request.method,
            "headers": request.headers,
            "json": request.get_json(silent=True),
        }


class _Login(OIDCLoginAbstract):
    def set_lti_message_hint(self, hint):
        self._lti_message_hint = hint

    def get_redirect(self, url):
        return redirect(url)


class _Launch(LTIAdvantageMessageLaunchAbstract):
    def prepare_launch(self, asked):
        campus, (course, link) = self._platform_config, asked["lti_message_hint"].split("/")
        who = campus.people[asked["login_hint"]]
        self.set_user_data(who["user_id"], who["roles"], who["name"], who["email"])
        self.set_launch_context_claim(course, context_title=f"Regression ({course})")
        column = f"{campus.url}/columns/{link}" if link in campus.columns else None
        self.set_ags(f"{campus.url}/columns", column, allow_creating_lineitems=False)
        self.set_nrps(f"{campus.url}/members?limit={campus.page_size}")
        self.set_id_token_expiration(campus.lifetime)
        self.set_extra_claims(
            {f"{CLAIM}lis": {"person_sourcedid": who["lis_person_sourcedid"]}} | campus.claims
        )
        if link == "pick":
            self.set_dl(f"{campus.url}/picked")
        else:
            self.set_resource_link_claim(link or "navigation")
            self.set_custom_parameters_claim(campus.links[link]["custom"] if link else {})

    def render_launch_form(self, launch_data):
        return render_template_string(_FORM, **launch_data)


class _Members(NamesRoleProvisioningService):
    def get_member_data_page(self, page=1, limit=None):
        people, size = list(self.platform_config.people.values()), int(limit)
        return {"content": people[(page - 1) * size : page * size], "has_next": page * size < len(people)}

    def get_context_by_id(self):
        return Context("stats", "stats", "Regression")


class _Gradebook(AssignmentsGradesService):
    create_lineitem = update_lineitem = delete_lineitem = get_results = None

    def find_lineitems(self, page=1):
        columns = list(self.platform_config.columns.values())
        return {"content": columns[page - 1 : page], "has_next": page < len(columns)}

    def find_lineitem(self, line_item_id):
        if line_item_id not in self.platform_config.columns:
            raise LineItemNotFoundException
        return self.platform_config.columns[line_item_id]

    def update_score(self, line_item_id, score):
        """As in Moodle, a score must be a whole second later than the last."""
        campus, key = self.platform_config, (line_item_id, score["userId"])
        self.find_lineitem(line_item_id)
        if key in campus.scores and _second(campus.scores[key]) >= _second(score):
            return UpdateScoreStatus.OLD_TIMESTAMP
        campus.scores[key] = score
        campus.received.append(score)
        return UpdateScoreStatus.SUCCESS


def _second(score):
    return int(datetime.fromisoformat(score["timestamp"]).timestamp())


def _reply(service, handler, **arguments):
    done = service.handle_resp(getattr(service, handler), **arguments)
    result = done.result or {"message": done.message}
    headers = {"Link": generate_next_link(result.pop("next"))} if "next" in result else {}
    return jsonify(result.get("content", result)), done.code, headers


def _application(campus):
    app = Flask("campus")

    @app.before_request
    def maybe_fail():
        if request.path.startswith(("/token", "/keys", "/members", "/columns")):
            campus.calls.append((datetime.now().timestamp(), request.path))
            return campus.trouble()

    app.register_error_handler(InvalidTokenError, lambda error: ("", 401))

    @app.get("/frame")
    def frame():
        return render_template_string(_FRAME, src=request.args["src"])

    @app.get("/open")
    def open_link():
        login = _Login(request, campus)
        login.set_lti_message_hint(request.args["hint"])
        return login.initiate_login(request.args["user"])

    @app.post("/picked")
    def picked():
        for item in campus.validate_deeplinking_resp(request.form):
            link = f"link{len(campus.links) + 1}"
            campus.links[link] = item
            campus.columns[link] = item["lineItem"] | {"id": f"{campus.url}/columns/{link}"}
        return f'<link rel="icon" href="data:,"><p id="added">{link}</p>'

    def gradebook():
        return _Gradebook(_Request(request), campus, f"{campus.url}/columns", allow_creating_lineitems=False)

    routes = {
        "GET /login": lambda: _Launch(_Request(request), campus).lti_launch(),
        "GET /keys": campus.get_jwks,
        "POST /token": lambda: campus.get_access_token(request.form),
        "GET /members": lambda: _reply(
            _Members(_Request(request), campus, request.base_url), "handle_get_members"
        ),
        "GET /columns": lambda: _reply(gradebook(), "handle_get_lineitems"),
        "GET /columns/<link>": lambda link: _reply(gradebook(), "handle_get_lineitem", line_item_id=link),
        "POST /columns/<link>/scores": lambda link: _reply(
            gradebook(), "handle_update_score", line_item_id=link
        ),
    }
    for route, view in routes.items():
        method, path = route.split()
        app.add_url_rule(path, route, view, methods=[method])
    return app
