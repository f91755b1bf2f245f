"""An answer that picks among lettered options."""

import re
from collections.abc import Sequence
from string import ascii_lowercase

from grader.language import Message
from grader.submission.answers import Choice
from grader.submission.kinds.asked import Asked, Doubt
from grader.submission.kinds.keyboard import plain_spelling

_LEAD = re.compile(
    r"^(?:(?:the|my|i|jeg|jag|choose|chose|pick|vælger|väljer|correct|answers?|svar(?:et)?|options?|choices?"
    r"|letters?|alternativ(?:e|es|et)?|(?:svar)?mulighed(?:en|er)?|is|are|er|är|only|kun|bara|endast|both"
    r"|både)\b[ :=]+)+"
)
_BETWEEN_LETTERS = re.compile(r"(?:[\s,;&+/|.:()\[\]{}'*]|\b(?:and|og|och|samt)\b)+")
_REASON = re.compile(
    r"[,;:. -]*\(?\b(?:because|since|as|fordi|da|idet|eftersom|för att|(?:is|are) (?:correct|right|true))\b.*"
)
_LETTER_AND_TEXT = re.compile(r"[(\[]?([a-z])(?:([)\].:,=]+ *| +[-=] +| +(?=\())| +)(.+)")
_NONE = re.compile(r"(?:none|ingen|inga|inget)(?: (?:of (?:them|these|the above)|af dem|av dem))?")
_ALL = re.compile(r"(?:all|alle|alla)(?: (?:of (?:them|these|the above)|sammen))?")


def read_choice(text: str, asked: Asked) -> Choice:
    options = asked.part.options
    picked = picked_options(text, options, remarks=asked.part.kind == "choice")
    last = ascii_lowercase[min(len(options), 26) - 1]
    if asked.part.kind == "multiple-choice":
        picked = _several_in_words(comparable(text), options) if picked is None else picked
        if picked is None:
            raise Doubt(
                Message("Write the letters of your options, from a to {last}, as in a, b.", last=last)
            )
    elif picked is None or len(picked) != 1:
        raise Doubt(Message("Write the letter of one option, from a to {last}.", last=last))
    return Choice(picked)


def comparable(text: str) -> str:
    return " ".join(plain_spelling(text).casefold().split()).strip(" .!'")


def picked_options(text: str, options: Sequence[str], *, remarks: bool = True) -> frozenset[int] | None:
    """The options named by their letters, or one named by its text. `remarks` may follow a single letter."""
    text = comparable(text)
    bare = re.sub(r"^c(?=\(.*,)", "", _LEAD.sub("", text))  # R writes a list as c("a", "c")
    if len(bare) > 1 and (position := _by_text(text, options)) is not None:
        return frozenset({position})
    if (picked := _by_letters(_REASON.sub("", bare), len(options))) is not None:
        return picked
    position = _by_letter_and_text(bare, options, remarks)
    position = _by_text(bare, options) if position is None else position
    return None if position is None else frozenset({position})


def _by_letters(text: str, count: int) -> frozenset[int] | None:
    words = _BETWEEN_LETTERS.sub(" ", text).split()
    letters = "".join(words)
    # Letters may be run together, but `bad` is a word.
    if not letters or any(list(word) != sorted(set(word)) and len(word) > 2 for word in words):
        return None
    if not set(letters) <= set(ascii_lowercase[:count]):
        return None
    return frozenset(map(ascii_lowercase.index, letters))


def _by_text(text: str, options: Sequence[str]) -> int | None:
    """An option's whole text; or, if no other option shares it, its opening clause or the Q of "Line Q"."""
    shown = [comparable(option) for option in options]
    clauses = [re.split(r"[,:;.] ", option)[0] for option in shown]
    for candidates in shown, clauses, [re.sub(r"^\w+ (?=[a-z]$)", "", option) for option in shown]:
        matches = [position for position, each in enumerate(candidates) if _tight(each) == _tight(text)]
        if len(matches) == 1:
            return matches[0]
    return None


def _tight(text: str) -> str:
    return re.sub(r"[ _']|,(?!\d)", "", re.sub(r"(?<=\d),(?=\d)", ".", text))


def _by_letter_and_text(text: str, options: Sequence[str], remarks: bool) -> int | None:
    """`b) The slope is positive`. The words must not point at another option."""
    found = _LETTER_AND_TEXT.fullmatch(text)
    if not found or (position := ascii_lowercase.index(found[1])) >= len(options):
        return None
    words = found[3].strip("() ")
    named = _by_text(words, options)
    if named is not None:
        return position if named == position else None
    others = "".join(set(ascii_lowercase[: len(options)]) - {found[1]}) or "#"
    # The letter a is also a word, and counts only where no other word follows it.
    rival = re.search(rf"(?<!not )(?<!ikke )(?<!inte )(?<![\w'])(?!a \w\w)[{others}](?![\w'])", words)
    return position if remarks and found[2] and len(words) > 1 and not rival else None


def _several_in_words(text: str, options: Sequence[str]) -> frozenset[int] | None:
    if _NONE.fullmatch(text):
        return frozenset()
    if _ALL.fullmatch(text):
        return frozenset(range(len(options)))
    picked = set()
    for position in sorted(range(min(len(options), 26)), key=lambda each: -len(options[each])):
        words = re.escape(comparable(options[position]))
        text, count = re.subn(rf"(?<!\w)(?:\(?{ascii_lowercase[position]}[).:] )?{words}(?!\w)", " ", text)
        picked.update([position] if count else [])
    return frozenset(picked) if picked and not _BETWEEN_LETTERS.sub("", text) else None
