"""Moodle's rules for importing and marking a cloze question, written apart from the export."""

import base64
import html
import re
from dataclasses import dataclass
from xml.etree import ElementTree

GAP = re.compile(r"\{(\d*):(NUMERICAL|MULTICHOICE(?:_VS?)?|MULTIRESPONSE):(.+?)(?<!\\)\}", re.DOTALL)
ALTERNATIVE = re.compile(r"(?:(=)|%(-?\d+)%)?(.+?)(?:(?<![\\&])#(.*))?", re.DOTALL)
NUMBER = r"-?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"


@dataclass
class Alternative:
    credit: float
    answer: str
    feedback: str

    def matches(self, number):
        if self.answer == "*":
            return True
        value, tolerance = re.fullmatch(f"({NUMBER})(?::({NUMBER}))?", self.answer).groups("0")
        return float(value) - float(tolerance) <= number <= float(value) + float(tolerance)


@dataclass
class Gap:
    weight: int
    type: str
    alternatives: list

    def enter(self, number):
        """The first match wins, not the best."""
        return next(each for each in self.alternatives if each.matches(float(number)))

    def tick(self, positions):
        rights = sum(each.credit for each in self.alternatives if each.credit > 0)
        credits = [self.alternatives[position].credit for position in positions]
        return min(max(sum(credit / rights if credit > 0 else credit for credit in credits), 0), 1)


@dataclass
class Question:
    category: str
    name: str
    text: str  # with `[gap]` for each
    gaps: list
    files: dict
    general_feedback: str


def read_quiz(path):
    questions, category = [], None
    for element in ElementTree.parse(path).getroot():
        if element.get("type") == "category":
            category = element.findtext("category/text")
            continue
        assert element.get("type") == "cloze"
        source = element.findtext("questiontext/text")
        text, gaps = GAP.sub("[gap]", source), [read_gap(*found) for found in GAP.findall(source)]
        files = {f.get("name"): base64.b64decode(f.text) for f in element.iterfind("questiontext/file")}
        assert gaps and "{" not in text, "a broken gap would show its answer"
        assert set(re.findall(r'@@PLUGINFILE@@/([^"?]+)', text)) == set(files)
        feedback = element.findtext("generalfeedback/text")
        questions.append(Question(category, element.findtext("name/text"), text, gaps, files, feedback))
    return questions


def read_gap(weight, kind, body):
    alternatives = []
    for written in re.split(r"(?<!\\)~", body):
        right, percent, answer, feedback = ALTERNATIVE.fullmatch(written).groups("")
        credit = 1 if right else int(percent or 0) / 100
        alternatives.append(Alternative(credit, as_shown(answer), as_shown(feedback)))
    assert any(each.credit == 1 for each in alternatives)
    assert kind == "NUMERICAL" or len(alternatives) > 1
    return Gap(int(weight or 1), kind, alternatives)


def as_shown(text):
    """Entities are decoded on import, and the browser then reads the result as HTML."""
    imported = html.unescape(text).replace("\\}", "}").replace("\\#", "#")
    assert "<" not in imported
    return html.unescape(imported)
