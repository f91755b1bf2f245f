"""A README is seldom an answer file, and may hold an example. So it is never graded, only pointed out."""

from collections.abc import Callable
from dataclasses import replace

from grader.submission.gathering.handins import HandIn
from grader.submission.gathering.ownership import CandidateHandIn

_ADVICE = "This README seems to hold answers. To have it graded, say whose it is, or give it another name."


def holds_answers(readme: HandIn, is_part: Callable[[str], bool]) -> bool:
    return any(entry.text and is_part(entry.label) for entry in readme.content.entries)


def doubted(readme: CandidateHandIn) -> CandidateHandIn:
    return replace(readme, doubt=" ".join(filter(None, [_ADVICE, readme.doubt])))
