"""What the rules find about one claim."""

from collections.abc import Sequence
from dataclasses import dataclass

from grader.bank.exercise import Option
from grader.language import Message
from grader.marking.verdicts import Verdict


@dataclass(frozen=True)
class Finding:
    verdict: Verdict
    credit: float
    mistake: str | None = None
    message: Message | str = ""  # a string is an author's hint


CORRECT = Finding("correct", 1)
WRONG = Finding("wrong", 0, None, Message("This is not right, and it matches none of the usual mistakes."))
FEW_DIGITS = Finding("partial", 0.5, None, Message("This is right as far as it goes. Give more digits."))
LOOSE_BOUND = Finding("partial", 0.5, None, Message("This is true, but a table gives a tighter bound."))
EMPTY_BOUND = Finding(
    "wrong", 0, None, Message("This bound rules nothing out. Give the p-value, or bounds from a table.")
)
UNTOLERATED = Finding(
    "wrong", 0, None, Message("This is rounded too much for the tolerance. Give more digits.")
)


def of_options(options: Sequence[Option], picks: Sequence[float], truths: Sequence[float]) -> Finding:
    """Ticks are worth what they add over guessing: ticking everything is worth nothing."""
    ticked = [(option, right) for option, picked, right in zip(options, picks, truths, strict=True) if picked]
    wrong = [option for option, right in ticked if not right]
    credit = max((len(ticked) - len(wrong)) / sum(truths) - len(wrong) / (len(options) - sum(truths)), 0)
    verdict: Verdict = "partial" if credit > 1e-9 else "wrong"
    if not wrong:
        return Finding(verdict, credit, None, Message("What you chose is right, but more options apply."))
    return Finding(
        verdict, credit, wrong[0].mistake, wrong[0].hint or Message("This is not the right choice.")
    )


def carried_from(parts: Sequence[str]) -> Message:
    return Message("This is worked correctly from your slip in {parts}.", parts=", ".join(parts))
