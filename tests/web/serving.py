"""A served folder to test with: in this process, on loopback in a thread, or as the real command."""

import re
import threading
from concurrent.futures import ThreadPoolExecutor

from flask.testing import FlaskClient
from werkzeug.serving import make_server

from grader.web.app import create_app
from grader.web.people import Role


class Client(FlaskClient):
    """Sends the token against forged requests, as a page would. `forged=True` leaves it out."""

    def open(self, *args, forged=False, **keywords):
        if keywords.get("method", "GET") not in ("GET", "HEAD") and not forged:
            token = re.search(r'name="csrf_token" value="(.+?)"', self.get("/enter").text)[1]
            keywords["headers"] = {"X-CSRFToken": token, **keywords.get("headers", {})}
        return super().open(*args, **keywords)


class Served:
    def __init__(self, folder):
        self.folder, self.app = folder, create_app(folder, lambda: ThreadPoolExecutor(1))
        self.app.test_client_class = Client
        self.site, self._server = self.app.extensions["site"], None

    def person(self, who):
        """`instructor`, `marker` or a student's id."""
        people = self.site.people
        if who == "marker":
            return people.add_staff("Marker", Role.MARKER, "staff:marker")
        return people.owner() if who == "instructor" else people.student(who)

    def client(self, who=None):
        client = self.app.test_client()
        if who:
            assert client.post("/enter", data={"secret": self.person(who).secret}).status_code == 303
        return client

    @property
    def url(self):
        """Starts listening on loopback, for a browser."""
        if not self._server:
            self._server = make_server("127.0.0.1", 0, self.app, threaded=True)
            threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return f"http://127.0.0.1:{self._server.port}"

    def enter(self, page, who):
        page.goto(self.person(who).link(self.url))
        page.wait_for_selector("nav.site")

    def close(self):
        if self._server:
            self._server.shutdown()
        self.app.extensions["lti"].courier.close()
        self.site.regrader.close()
