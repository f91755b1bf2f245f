"""What `grader verify` found, as lines for a terminal."""

from collections import Counter
from collections.abc import Iterator, Sequence

from grader.algebra.proofs import Proof
from grader.workflows.verify import Swept, Verification

LONGEST_LINE = 70
_COUNTED = {"route": "route(s) agree", "mistake": "mistake(s) differ from the key"}


def report_lines(done: Verification, *, every_proof: bool = False) -> Iterator[str]:
    yield "Formula book"
    yield from _proof_lines(done.proofs, every_proof)
    for swept in done.exercises:
        yield ""
        yield from _exercise_lines(swept, every_proof)
    yield ""
    yield f"{done.faults} fault(s) found." if done.faults else "No faults found."


def _proof_lines(proofs: Sequence[Proof], every_proof: bool) -> Iterator[str]:
    counts: Counter[tuple[str, str, str]] = Counter()
    for proof in proofs:
        if proof.outcome in ("proved", "checked") and (every_proof or proof.subject == "theorem"):
            yield _line(proof.outcome, f"{proof.claim}, {proof.grounds}")
        elif proof.outcome in ("proved", "checked"):
            counts[
                proof.outcome,
                proof.subject,
                proof.grounds if proof.subject == "route" else "by counter-example",
            ] += 1
    for (outcome, subject, grounds), count in sorted(counts.items(), reverse=True):
        yield _line(outcome, f"{count} {_COUNTED[subject]}, {grounds}")
    for proof in proofs:
        if proof.outcome == "false":
            yield _line("FAULT", f"it is false that {proof.claim}: {proof.grounds}")
        elif proof.outcome == "unproved":
            yield _line("note", f"no proof was found that {proof.claim}: {proof.grounds}")


def _exercise_lines(swept: Swept, every_proof: bool) -> Iterator[str]:
    tally = swept.tally
    yield swept.exercise
    yield from _proof_lines(swept.proofs, every_proof)
    if tally.variants:
        redrawn = _percent(tally.tries - tally.variants, tally.tries)
        yield _line(
            "swept", f"{tally.variants} variants and {tally.mistakes} mistakes; {redrawn} of draws redrawn"
        )
    if tally.cases:
        yield _line("cases", ", ".join(_shares(tally.cases, tally.variants)))
    for part, answers in tally.conclusions.items():
        shares = _shares(answers, tally.asked[part])
        if len(together := ", ".join(shares)) <= LONGEST_LINE:
            yield _line("right", f"{part}: {together}")
        else:
            yield _line("right", f"{part}:")
            yield from (_line("", f"  {share}") for share in shares)
    for remark in sorted(tally.remarks, key=lambda remark: remark.is_fault):
        example = f", as with {remark.example}" if remark.example else ""
        yield _line("FAULT" if remark.is_fault else "note", remark.text + example)


def _shares(counts: Counter[str], total: int) -> list[str]:
    return [f"{_percent(count, total)} {text}" for text, count in counts.most_common()]


def _percent(count: int, total: int) -> str:
    return f"{100 * count / total:.0f} %"


def _line(label: str, text: str) -> str:
    return f"  {label:<6} {text}"
