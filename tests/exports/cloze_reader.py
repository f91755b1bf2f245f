"""Moodle's rules for importing and marking a cloze question, written apart from the export."""

import base64
import html
import re
from dataclasses import dataclass
from xml.etree import ElementTree
from xml.parsers import expat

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


def imported(path):
    """Moodle's reader drops each piece of text that is only space, and an escape ends a piece."""
    builder, parser, literal = ElementTree.TreeBuilder(), expat.ParserCreate(), []
    parser.StartElementHandler, parser.EndElementHandler = builder.start, builder.end
    parser.StartCdataSectionHandler, parser.EndCdataSectionHandler = lambda: literal.append(1), literal.pop
    parser.CharacterDataHandler = lambda text: (literal or text.strip()) and builder.data(text)
    parser.Parse(path.read_bytes(), True)
    return builder.close()


def open_to_filters(html):
    """What lies outside every `nolink` span, in a piece of HTML that Moodle filters by itself."""
    outside, depth = "", 0
    for piece in re.split("(</?span[^>]*>)", html):
        if depth:
            depth += piece.startswith("<span") - piece.startswith("</span")
        elif piece.startswith('<span class="nolink'):
            depth = 1
        else:
            outside += piece
    assert not depth
    return outside


def read_quiz(path):
    questions, category = [], None
    for element in imported(path):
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
        assert not any("(" in open_to_filters(piece) for piece in [*text.split("[gap]"), feedback])
        assert not re.search(r"−\d", text + feedback), "a pasted minus sign is not read"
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
    if unfiltered := re.fullmatch('<span class="nolink">(.*)</span>', imported):
        imported = unfiltered[1]
    assert "<" not in imported and (unfiltered or re.fullmatch(r"[-+\d.e:*]*", imported))
    return html.unescape(imported)
