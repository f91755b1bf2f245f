"""Going between the platform and the server as a browser would, without one."""

import html
import re
import time

import requests


def form_in(reply, number=0):
    """Its address and its fields."""
    attributes, inside = re.findall(r"<form([^>]*)>(.*?)</form>", reply.text, re.DOTALL)[number]
    action = re.search(r'action="(.*?)"', attributes)
    fields = {name: html.unescape(value) for name, value in re.findall(r'name="(\w+)" value="(.*?)"', inside)}
    return html.unescape(action[1]) if action else reply.url, fields


class Visit(requests.Session):
    def __init__(self):
        super().__init__()
        self.trust_env = False

    def submit(self, reply, number=0):
        return self.post(*form_in(reply, number))

    def signed_in_form(self, address):
        """The platform's page that holds the token."""
        reply = self.get(address)
        return self.submit(reply) if reply.ok else reply

    def deliver(self, address, fields):
        return self.submit(self.post(address, fields))

    def launch(self, address):
        reply = self.signed_in_form(address)
        return self.deliver(*form_in(reply)) if reply.ok else reply

    def enter(self, link):
        self.base, _, secret = link.partition("/enter#")
        self.send_form("/enter", secret=secret)
        return self

    def send_form(self, path, **fields):
        token = form_in(self.get(f"{self.base}/enter"))[1]["csrf_token"]
        return self.post(self.base + path, fields | {"csrf_token": token})

    def text(self, path):
        return words_in(self.get(self.base + path))


def words_in(reply):
    body = re.sub(r"<(style|script).*?</\1>|<[^>]*>", " ", reply.text, flags=re.DOTALL)
    return " ".join(html.unescape(body).split())


def link_course(staff, campus, course="stats"):
    code = re.search(r'id="code">(\w+)', Visit().launch(campus.address("teacher", "pick", course)).text)[1]
    return staff.send_form("/staff/platforms/link", code=code)


def pick(campus, number=0):
    """Gives the name of the new link."""
    teacher = Visit()
    return words_in(teacher.submit(teacher.launch(campus.address("teacher", "pick")), number))


def until(holds, seconds=40):
    end = time.monotonic() + seconds
    while not holds():
        assert time.monotonic() < end, "It never came true."
        time.sleep(0.03)
