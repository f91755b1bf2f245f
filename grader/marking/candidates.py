"""What a search for one kind of cause hands to the choice."""

from collections.abc import Sequence
from dataclasses import dataclass

from grader.marking.accounts import Premise
from grader.marking.claims import Claim
from grader.solver.calculations import Calculations


@dataclass(frozen=True)
class Candidate:
    premise: Premise
    panel: Calculations  # of the problem that the student is supposed to have worked
    claims: Sequence[Claim]  # as they read in that problem
    unasked: Claim | None = None  # a wrong value that they are supposed to have carried
    picked_from: int = 1  # how many such causes were tried
    free: bool = False  # whether a value was fitted to the answers, which uses one of them up
