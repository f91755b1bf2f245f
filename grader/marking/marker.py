"""Marking the answers to one problem."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction

from grader.bank.variant import Part, Variant
from grader.bank.wording import worded
from grader.formulas.typeset import plain
from grader.language import Language, Message
from grader.marking.accepted import accepted_range
from grader.marking.chains import Chains, Link
from grader.marking.claims import FEWEST_FIGURES, Bracket, Claim, Digits, Picks
from grader.marking.findings import CORRECT, WRONG, Finding, carried_from
from grader.marking.misreadings import reconsidered
from grader.marking.outcome import MarkedProblem, Rules, key_numbers
from grader.marking.own_work import OwnWork
from grader.marking.rules import Judge
from grader.marking.verdicts import PartResult, points
from grader.submission import answers as read
from grader.submission.describe import describe

_UNDECIDED = Finding("unreadable", 0, message=Message("Your instructor will mark this formula."))
_UNEARNED = Message(
    "This agrees with your answer to {parts}, but nothing ties that answer to your own data, "
    "so it earns no follow-through credit."
)


def mark_problem(
    variant: Variant, answers: Mapping[str, read.Answer], rules: Rules, disowned: frozenset[str] = frozenset()
) -> MarkedProblem:
    """`answers` are by part id, such as `1.b1`; an absent one is blank."""
    blank = read.Answer("", 0, read.Blank())
    by_name = {part.name: answers.get(f"{rules.number}.{part.name}", blank) for part in variant.parts}
    marked = _mark(variant, by_name, rules, disowned)
    misread = []
    for position, part in enumerate(variant.parts):
        answer, result = by_name[part.name], marked.parts[position]
        if answer.other is None or result.verdict in ("correct", "follow-through"):
            continue
        reread = by_name | {part.name: replace(answer, reading=answer.other, other=None)}
        other = _mark(variant, reread, rules, disowned)
        if _is_impossible_share(answer, other.parts[position]):
            by_name, marked = reread, other
        elif other.parts[position].score > result.score:
            misread.append(result.id)
    marked = reconsidered(variant, marked, rules, lambda other: _mark(other, by_name, rules, disowned))
    return replace(marked, misread=tuple(misread))


def _is_impossible_share(answer: read.Answer, at_face_value: PartResult) -> bool:
    """A slip can push R² above 1. Read as a percentage, it would cost a second part."""
    if not (isinstance(answer.reading, read.Number) and isinstance(answer.other, read.Number)):
        return False
    return answer.other.value == 100 * answer.reading.value and at_face_value.verdict == "follow-through"


def _mark(
    variant: Variant, answers: Mapping[str, read.Answer], rules: Rules, disowned: frozenset[str]
) -> MarkedProblem:
    own = OwnWork(variant.panel)
    judges = {
        f"{part.name} {quantity}": Judge(variant, part, quantity, claim, rules.worth(part).tolerance, own)
        for part in variant.parts
        for quantity, claim in _claims(variant, part, answers[part.name].reading)
    }
    chains = Chains(variant, own, judges, disowned)
    results, undecided = [], []
    for part in variant.parts:
        links = [link for link in chains.links.values() if link.judge.part is part]
        answer = answers[part.name]
        findings = [_explained(chains, link, rules) for link in links] or [
            _without_claim(variant, part, answer.reading)
        ]
        results.append(_result(variant, part, answer, findings, _slips_behind(chains, links, rules), rules))
        if findings[0] is _UNDECIDED:
            undecided.append(results[-1].id)
    return MarkedProblem(tuple(results), tuple(undecided), unexplained=_unexplained(chains))


def _unexplained(chains: Chains) -> tuple[tuple[str, Digits], ...]:
    links = [link for link in chains.links.values() if isinstance(link.judge.claim, Digits)]
    slips = [link for link in links if link.is_fresh_slip and link.judge.by_later_rules is WRONG]
    # Several slips open so many ways that a copied answer can seem to follow from them and the data.
    seeming = [link for link in links if link.particular][:1] if len(slips) > 1 else []
    judges = (link.judge for link in slips + seeming)
    return tuple((judge.part.name, judge.claim) for judge in judges if isinstance(judge.claim, Digits))


def _claims(variant: Variant, part: Part, reading: read.Reading) -> Iterator[tuple[str, Claim]]:
    figures, quantity = variant.problem.figures, part.quantity or ""
    if isinstance(reading, read.FittedLine):
        yield "b1", Digits(reading.slope, figures)
        yield "b0", Digits(reading.intercept, figures)
    elif isinstance(reading, read.Choice):
        positions = range(1 if part.kind == "decision" else len(part.options))
        yield (
            quantity,
            Picks(tuple(float(at in reading.picked) for at in positions), single=part.kind == "choice"),
        )
    elif isinstance(reading, read.Bound) or (
        isinstance(reading, read.Number) and _is_printed_p(part, reading)
    ):
        two_sided = variant.problem.book[quantity].two_sided
        yield (
            quantity,
            Bracket.read(reading, two_sided=bool(two_sided and variant.keys.holds(two_sided))),
        )
    elif isinstance(reading, read.Number | read.Interval):
        yield quantity, Digits(reading, figures, whole=part.kind == "count")


def _is_printed_p(part: Part, number: read.Number) -> bool:
    """0.0003 and 0.000 are how programs print a small p-value, and are not short of digits."""
    if part.kind != "p-value" or number.figures >= FEWEST_FIGURES:
        return False
    return 0 < number.place <= Fraction(1, 10_000 if number.value else 1000)


def _without_claim(variant: Variant, part: Part, reading: read.Reading) -> Finding:
    if isinstance(reading, read.Unreadable):
        return Finding("unreadable", 0, message=reading.cause)
    return (
        _formula_finding(variant, part, reading)
        if isinstance(reading, read.TypedFormula)
        else Finding("blank", 0)
    )


def _formula_finding(variant: Variant, part: Part, typed: read.TypedFormula) -> Finding:
    from grader.solver.equivalence import same_formula

    book = variant.problem.book
    assert part.spec.formula
    same = same_formula(book, typed.tree, part.spec.formula.tree, part.spec.symbols)
    if same is not False:
        return CORRECT if same else _UNDECIDED
    for code, mistake in part.spec.mistakes.items():
        if any(same_formula(book, typed.tree, form.tree, part.spec.symbols) for form in mistake.formula):
            return Finding("wrong", 0, code, mistake.hint)
    return Finding(
        "wrong", 0, message=Message("This formula gives another value. Try it on a small example.")
    )


def _slips_behind(chains: Chains, links: list[Link], rules: Rules) -> tuple[str, ...]:
    origins = {
        chains.links[origin].judge.part.name for link in links if link.follows for origin in link.origins
    }
    in_order = (part for part in chains.variant.parts if part.name in origins) if origins else ()
    return tuple(f"{rules.number}.{part.name}" for part in in_order)


def _explained(chains: Chains, link: Link, rules: Rules) -> Finding:
    finding = chains.finding(link, rules.follow_through)
    if not link.follows:
        return finding
    parts = _slips_behind(chains, [link], rules)
    if finding.verdict == "follow-through" and not parts:
        return replace(
            finding, message=Message("This follows from your own rounded answers. Carry more digits.")
        )
    if finding.verdict == "follow-through":
        return replace(finding, message=carried_from(parts))
    if finding.verdict == "wrong" and not (finding.mistake and not link.judge.quantity):
        return replace(finding, message=Message(_UNEARNED.template, parts=", ".join(parts)))
    return finding


def _result(
    variant: Variant,
    part: Part,
    answer: read.Answer,
    findings: list[Finding],
    slips: tuple[str, ...],
    rules: Rules,
) -> PartResult:
    """A line has two findings, slope first, each worth half."""
    language, worth = rules.language, rules.worth(part).points
    credit = sum(finding.credit for finding in findings) / len(findings)
    verdicts = {finding.verdict for finding in findings}
    if len(verdicts) == 1:
        verdict = findings[0].verdict
    else:
        verdict = "follow-through" if verdicts == {"correct", "follow-through"} else "partial"
    messages = [_rendered(variant, part, finding.message, language) for finding in findings]
    if len(messages) == 2 and messages[0] != messages[1]:
        slope = messages[0] and language.say("Slope: {message}", message=messages[0])
        messages = [slope, messages[1] and language.say("Intercept: {message}", message=messages[1])]
    return PartResult(
        id=f"{rules.number}.{part.name}",
        typed=answer.typed,
        verdict=verdict,
        score=points(credit * worth),
        max_score=points(worth),
        mistake=next((finding.mistake for finding in findings if finding.mistake), None),
        message=" ".join(filter(None, dict.fromkeys(messages))),
        read_as="" if verdict in ("blank", "unreadable") else describe(answer.reading, language),
        follows_from=slips if "follow-through" in verdicts else (),
        numbers=_numbers(answer.reading),
        key=key_numbers(variant, part),
        accepted=accepted_range(variant, part, rules.worth(part).tolerance),
    )


def _rendered(variant: Variant, part: Part, message: Message | str, language: Language) -> str:
    if isinstance(message, Message):
        return language.render(message)
    return message and plain(worded(variant, message, language, part), language, variant.problem.book)


def _numbers(reading: read.Reading) -> tuple[float, ...]:
    if isinstance(reading, read.Interval):
        return float(reading.low.value), float(reading.high.value)
    if isinstance(reading, read.FittedLine):
        return float(reading.intercept.value), float(reading.slope.value)
    return (float(reading.value),) if isinstance(reading, read.Number) else ()
