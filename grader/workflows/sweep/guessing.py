"""Whether a student who never looks at the data can beat chance in a choice or a decision."""

from collections import Counter
from collections.abc import Iterator, Sequence
from string import ascii_lowercase

from scipy import special

from grader.workflows.sweep.trial import Observation, Picked

# A guess pays if it is right this much more often than chance, beyond what luck in the draws explains.
MARGIN = 0.05
FALSE_ALARM = 1e-4


def guessing_remarks(picks: Sequence[Picked]) -> Iterator[Observation]:
    """`picks` are one part's, from every draw that asks it."""
    first, draws = picks[0], len(picks)
    if any(pick.credit_for_all for pick in picks):
        yield Observation(f"{first.part}: ticking every option earns credit", True)

    chance = sum(len(pick.positions) / pick.options for pick in picks) / draws
    position, times = Counter(position for pick in picks for position in pick.positions).most_common(1)[0]
    if _beats(times, draws, chance):
        yield _pays(first.part, f"option {ascii_lowercase[position]}", times / draws, chance)

    content, times = Counter(pick.content for pick in picks).most_common(1)[0]
    # An option that is never right is no part of chance: one look at a classmate's feedback rules it out.
    chance = 1 / 2 if first.multiple else 1 / first.can_be_right
    if times == draws and (first.can_be_right == 1 or (first.multiple and _beats(times, draws, chance))):
        yield Observation(
            f"{first.part}: the right answer is the same on every sheet, so it can be passed on", False
        )
    elif _beats(times, draws, chance):
        yield _pays(first.part, " and ".join(f"“{text}”" for text in content), times / draws, chance)


def _beats(times: int, draws: int, chance: float) -> bool:
    return bool(special.bdtrc(times - 1, draws, min(chance + MARGIN, 1)) < FALSE_ALARM)


def _pays(part: str, guess: str, share: float, chance: float) -> Observation:
    text = f"{part}: always choosing {guess} is right {100 * share:.0f} % of the time"
    return Observation(f"{text}, against {100 * chance:.0f} % by chance", True)
