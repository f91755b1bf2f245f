"""A student who sends what the sheet's script sends."""

import json
import re
from io import BytesIO
from itertools import count

JSON = {"Accept": "application/json"}
_pages = count()


class Tab:
    """One loading of a sheet."""

    def __init__(self, served, student, name="hw1"):
        self.client, self.base = served.client(student), f"/work/{name}/"
        self.html = self.client.get(self.base).text
        self.carried = json.loads(re.search(r'id="carried">(.*?)</script>', self.html)[1])
        self.draft, self.sheet = self.carried["draft"], self.carried["sheet"]
        self.page, self.turns = f"page {next(_pages)}", count(1)

    def post(self, action, **body):
        return self.client.post(self.base + action, json={"sheet": self.sheet, **body}, headers=JSON)

    def save(self, answers):
        known = self.draft["answers"]
        edits = {part: {"text": text, "before": known.get(part, "")} for part, text in answers.items()}
        return self._taken(self.post("draft", page=self.page, turn=next(self.turns), edits=edits))

    def attach(self, part, name, content):
        data = {"sheet": self.sheet, "part": part, "file": (BytesIO(content), name)}
        return self._taken(self.client.post(self.base + "attach", data=data, headers=JSON))

    def check(self, answers):
        return self.post("check", answers=answers).json

    def hand_in(self, answers=None):
        if answers:
            self.save(answers)
        attached = [each["copy"] for each in self.draft["attachments"]]
        return self.post("hand-in", answers=self.draft["answers"], attachments=attached)

    def _taken(self, reply):
        if reply.status_code == 200:
            self.draft = reply.json
        return reply
