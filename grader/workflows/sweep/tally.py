"""What the trials of one exercise add up to."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from grader.workflows.sweep.guessing import guessing_remarks
from grader.workflows.sweep.trial import Observation, Picked, TrialDraw


@dataclass(frozen=True)
class Tally:
    variants: int
    tries: int  # data sets drawn to get them
    mistakes: int  # typed
    cases: Counter[str]
    conclusions: Mapping[str, Counter[str]]  # for each choice and decision, how often each option is right
    asked: Mapping[str, int]  # and on how many variants it is asked
    remarks: tuple[Observation, ...]


def tally(trials: Sequence[TrialDraw]) -> Tally:
    picks: dict[str, list[Picked]] = defaultdict(list)
    for pick in (pick for trial in trials for pick in trial.picks):
        picks[pick.part].append(pick)
    return Tally(
        variants=sum(trial.tries > 0 for trial in trials),
        tries=sum(trial.tries for trial in trials),
        mistakes=sum(trial.mistakes for trial in trials),
        cases=Counter(trial.case for trial in trials if trial.case),
        conclusions={
            part: Counter(text for pick in own for text in pick.content) for part, own in picks.items()
        },
        asked={part: len(own) for part, own in picks.items()},
        remarks=(*_counted(trials), *(remark for own in picks.values() for remark in guessing_remarks(own))),
    )


def _counted(trials: Sequence[TrialDraw]) -> Iterator[Observation]:
    """Each remark once, with its first example."""
    found: dict[str, list[Observation]] = defaultdict(list)
    for trial in trials:
        for remark in {remark.text: remark for remark in trial.remarks}.values():
            found[remark.text].append(remark)
    for text, alike in sorted(found.items()):
        yield alike[0]._replace(text=f"{text} ({len(alike)} of {len(trials)} draws)")
