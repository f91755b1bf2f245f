"""What a student is told of each mark, on a page and in plain text alike."""

from collections.abc import Mapping
from dataclasses import dataclass

from grader.assignment.part_labels import part_labels, with_labels
from grader.common import limits
from grader.common.text import inert
from grader.grading.results import StudentResult
from grader.language import Message
from grader.marking.verdicts import PartResult

LONGEST_ANSWER_SHOWN = 600
# The label, a sign for readers who cannot tell the colours apart, and the tone.
VERDICTS = {
    "correct": (Message("Correct"), "✓", "good"),
    "follow-through": (Message("Follow-through"), "→", "carried"),
    "partial": (Message("Partly right"), "½", "warn"),
    "wrong": (Message("Not right"), "✗", "bad"),
    "blank": (Message("No answer"), "–", "quiet"),
    "unreadable": (Message("Could not be read"), "?", "warn"),
    "unmarked": (Message("Not marked yet"), "…", "quiet"),
}
_OVERRIDDEN = (Message("Marked by your instructor"), "✎", "carried")


@dataclass(frozen=True)
class ShownMark:
    """What a student is told of one mark, on the page and in plain text alike."""

    label: str
    typed: str
    read_as: str
    score: float
    max_score: float
    verdict: Message
    sign: str
    tone: str
    message: str
    comment: str
    went_wrong: bool  # here, and not in an answer that this one was worked from
    follows_from: str | None  # the label of the part that bears the cost


def paragraphs(text: str) -> str:
    """Prose from outside, made harmless line by line."""
    return "\n".join(map(inert, text[: limits.WRITTEN_LENGTH].expandtabs(4).splitlines()))


def shown_marks(result: StudentResult) -> dict[str, ShownMark]:
    """By part id."""
    labels = part_labels(part.id for part in result.parts)
    return {part.id: _shown_mark(part, labels, result.comments.get(part.id, "")) for part in result.parts}


def _shown_mark(result: PartResult, labels: Mapping[str, str], comment: str) -> ShownMark:
    overridden, short = result.override is not None, result.score < result.max_score
    # Once the instructor has settled a part, our own remark stands only if it still explains a loss.
    remarked = not overridden or (short and result.mistake is not None)
    follows = result.verdict == "follow-through" and not overridden
    sources = (result.cause.part,) if result.cause else result.follows_from
    return ShownMark(
        labels[result.id],
        inert(result.typed[:LONGEST_ANSWER_SHOWN] + "…" * (len(result.typed) > LONGEST_ANSWER_SHOWN)),
        result.read_as,
        result.score,
        result.max_score,
        *(_OVERRIDDEN if overridden else VERDICTS[result.verdict]),
        message=inert(with_labels(result.message, labels)) if remarked else "",
        comment=paragraphs(comment),
        went_wrong=short if overridden else result.verdict not in ("correct", "unmarked") and not follows,
        follows_from=labels.get(sources[0]) if follows and sources else None,
    )
