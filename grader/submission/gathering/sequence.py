"""Which of a student's hand-ins is the later, and which only repeat or correct an earlier one."""

import re
from collections.abc import Sequence
from dataclasses import replace

from grader.submission.gathering.handins import HandIn
from grader.submission.gathering.ownership import CandidateHandIn

_SAVED_OVER = (
    "The same answers were later saved under this name for someone else, and both count."
    " If that only corrected the id, withdraw this one."
)


def is_before(first: HandIn, second: HandIn) -> bool:
    """By the recorded times, else by Canvas's numbers, else by the run that took them in."""
    before, after = first.content.times, second.content.times
    if before and after and bool(before[0].tzinfo) == bool(after[0].tzinfo):
        # A date such as 03/02 has two readings, and the order must hold on both.
        readings = (before[0], after[0]), (before[-1], after[-1])
        if all(a < b for a, b in readings) or all(a > b for a, b in readings):
            return before[0] < after[0]
    earlier, later = first.upload, second.upload
    if earlier and later and earlier.account.number == later.account.number:
        # A Canvas download has the latest attempt only, so two files in one download are of one attempt.
        together = earlier.outer == later.outer and first.arrival.run == second.arrival.run
        numbers = earlier.account.attachment or 0, later.account.attachment or 0
        if all(numbers) and numbers[0] != numbers[1] and not together:
            return numbers[0] < numbers[1]
    return first.arrival.run < second.arrival.run


def in_sequence(candidates: Sequence[CandidateHandIn]) -> list[CandidateHandIn]:
    """The earliest first. Where nothing orders two, one that is marked late comes last."""

    def position(candidate: CandidateHandIn) -> tuple[int, bool, bool]:
        hand_in = candidate.hand_in
        earlier = sum(is_before(other.hand_in, hand_in) for other in candidates)
        return earlier, hand_in.is_late, not hand_in.content.times

    return sorted(candidates, key=position)


def substance(hand_in: HandIn) -> tuple[tuple[str, str], ...] | str:
    """Equal for files that differ only in whose they say they are, in comments or in layout."""
    answers = {
        (re.sub(r"\s", "", entry.label), " ".join(entry.text.split()))
        for entry in hand_in.content.entries
        if entry.text or any(map(str.isdigit, entry.label.partition(" ")[2]))
    }
    return tuple(sorted(answers)) or hand_in.digest


def without_repeats(candidates: Sequence[CandidateHandIn], has_common_data: bool) -> list[CandidateHandIn]:
    """Without what a later download only brings again, and without files that were since put right."""
    if len({candidate.hand_in.arrival.run for candidate in candidates}) < 2:
        return list(candidates)
    alike: dict[object, list[CandidateHandIn]] = {}
    for candidate in sorted(candidates, key=lambda candidate: candidate.hand_in.arrival.run):
        alike.setdefault(substance(candidate.hand_in), []).append(candidate)
    return [kept for group in alike.values() for kept in _distinct(group, has_common_data)]


def _distinct(alike: Sequence[CandidateHandIn], has_common_data: bool) -> list[CandidateHandIn]:
    """`alike` hold the same answers, and stand in the order of their runs."""
    kept: dict[object, list[CandidateHandIn]] = {}
    troubled = [each for each in alike if not each.hand_in.arrival.is_current or each.doubt]
    corrected = {id(each) for each in troubled if _is_corrected(each, alike)}
    for candidate in alike:
        hand_in = candidate.hand_in
        if id(candidate) in corrected:
            if candidate.doubt or not (has_common_data or _has_no_number(hand_in)):
                continue
            candidate = replace(candidate, remark=_SAVED_OVER)
        attachment = hand_in.upload.account.attachment if hand_in.upload else None
        earlier = kept.setdefault((candidate.students, hand_in.content.times, attachment), [])
        if not earlier or not _repeats(hand_in, earlier[-1].hand_in):
            earlier.append(candidate)
        elif hand_in.arrival.place == (first := earlier[-1].hand_in).arrival.place:
            arrival = replace(hand_in.arrival, run=first.arrival.run, received=first.arrival.received)
            earlier[-1] = replace(candidate, hand_in=replace(hand_in, id=first.id, arrival=arrival))
    return [candidate for same in kept.values() for candidate in same]


def _has_no_number(hand_in: HandIn) -> bool:
    return not any(character.isdigit() for entry in hand_in.content.entries for character in entry.text)


def _repeats(later: HandIn, earlier: HandIn) -> bool:
    """A student may go back to earlier answers. A download of many files just holds the old ones again."""
    if later.arrival.run == earlier.arrival.run:
        return False
    if later.content.row:
        return True
    if later.arrival.place == earlier.arrival.place:
        return later.arrival.version == earlier.arrival.version + 1
    return later.arrival.among_others


def _is_corrected(candidate: CandidateHandIn, alike: Sequence[CandidateHandIn]) -> bool:
    """Whether the same answers came again, with their id or their file's name put right."""
    own = candidate.hand_in
    later = [other for other in alike if other.hand_in.arrival.run > own.arrival.run]
    saved_over = [other for other in later if other.hand_in.arrival.place == own.arrival.place]
    if any((other.students, other.doubt) == (candidate.students, candidate.doubt) for other in saved_over):
        return False
    if not candidate.doubt:
        return any(other.hand_in.content.code == own.content.code for other in saved_over)
    return bool(saved_over) or any(
        not other.doubt and (not candidate.students or other.students[0] == candidate.holder)
        for other in later
    )
