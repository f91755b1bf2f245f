"""Working on the row beside the one that is asked about, as a count from 0 or from the header gives."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from grader.language import Message
from grader.marking.accounts import Premise
from grader.marking.candidates import Candidate
from grader.marking.claims import Claim
from grader.marking.findings import Work
from grader.marking.standing import Mistakes


def other_rows(work: Work, strays: Sequence[Claim]) -> Iterator[Candidate]:
    """Where a problem asks about one row, and two answers on it are wrong."""
    rows = {claim.row for claim in work.claims if claim.row}
    wrong = [claim for claim in strays if claim.row]
    # Two ranks can be the next row's by chance, so named mistakes come first.
    if len(rows) != 1 or len(wrong) < 2 or all(map(Mistakes(work.panel, work.claims).on_key, wrong)):
        return
    (asked,) = rows
    for row in (row for row in (asked + 1, asked - 1) if 1 <= row <= work.panel.rows):
        message = Message(
            "Your answers fit observation {row}. Check which row the question asks about.", row=row
        )
        claims = [replace(claim, row=row) if claim.row else claim for claim in work.claims]
        yield Candidate(Premise("data", "other_row", message), work.panel, claims, picked_from=2)
