"""What a run of `grade` adds to the record: the files that are new in `submissions/` and in its paths."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from grader.assignment.assignment import Assignment
from grader.assignment.versioned import UNCHECKED_FORMAT
from grader.common.errors import GraderError
from grader.grading import basis, overrides
from grader.grading.account_items import account_items
from grader.grading.record import upgrade
from grader.grading.record.commits import add_commits
from grader.grading.record.deliveries import KeptFiles, delivery, files_in, fingerprint, source_of
from grader.grading.record.entries import SUBMISSIONS, RecordEntry
from grader.grading.record.sources import is_another_assignments
from grader.grading.record.store import RECORD, RESTORE, Record, new_entry
from grader.grading.results import Results, results_path
from grader.submission.records import OpenItem

_CHANGED = (
    "This has changed since it was graded. Grade it again, or accept that what is new in it is left out."
)


@dataclass(frozen=True)
class Intake:
    record: Record  # with the new entries, which are not stored yet
    new: tuple[RecordEntry, ...]
    fingerprints: dict[str, str]  # for `Results.graded_under`
    items: tuple[OpenItem, ...]


def take_in(assignment: Assignment, record: Record, paths: Sequence[Path], earlier: Results | None) -> Intake:
    folder, kept = assignment.folder, KeptFiles(record)
    if earlier and earlier.needs_record and not record.entries:
        raise GraderError(
            f"{folder / RECORD} is missing, and it held hand-ins or decisions. {RESTORE}\n"
            f"To grade without them, move {results_path(folder)} away."
        )
    variants = upgrade.check_variants(assignment, record)
    is_upgrade = earlier and earlier.format == UNCHECKED_FORMAT and not upgrade.is_done(record)
    entries = [] if is_upgrade else add_commits(record, kept)
    given = dict.fromkeys([SUBMISSIONS, *(source_of(folder, path) for path in _outermost(paths))])
    found = {source: delivery(folder, kept, source) for source in given}
    deliveries = tuple(each for each, _ in found.values() if each.files or each.gone)
    if earlier and is_upgrade:
        entries.append(upgrade.carried_over(earlier, deliveries, assignment))
    entries.append(replace(new_entry(after=record), deliveries=deliveries, variants=variants))
    new = tuple(entry for entry in entries if entry.deliveries or entry.hand_ins or entry.variants)
    fingerprints, items = {source: own for source, (_, own) in found.items()}, account_items(folder)
    for source in (each for each in kept.sources if each not in given):
        present = [replace(each, content=b"", fetch=None) for each in files_in(folder, source)]
        fingerprints[source] = fingerprint(present)
        unseen = [each for each in present if kept.is_new(source, each, each.place.file)]
        if unseen and not is_another_assignments(assignment, source):
            items.append(OpenItem(source, _CHANGED, about=fingerprint(unseen)))
    keyed = {basis.SOURCE + source: own for source, own in fingerprints.items()}
    return Intake(Record(folder, (*record.entries, *new)), new, keyed, tuple(items))


def is_irreplaceable(record: Record) -> bool:
    """Whether it holds more than `submissions/` and `overrides.csv` do."""
    return any(
        entry.hand_ins
        or any(each.source != SUBMISSIONS for each in entry.deliveries)
        or any(each.by != overrides.FILE for each in entry.decisions)
        for entry in record.entries
    )


def _outermost(paths: Sequence[Path]) -> list[Path]:
    real = {path.resolve() for path in paths}
    return sorted(path for path in real if real.isdisjoint(path.parents))
