"""An answer that says whether H0 is rejected, by letter or in English, Danish or Swedish words."""

import re

from grader.language import Message
from grader.submission.answers import Choice
from grader.submission.kinds.asked import Asked, Doubt
from grader.submission.kinds.choice import comparable, picked_options

_CLAUSE_BREAK = re.compile(
    r"[;:!()→/]|[,.](?!\d)| - |(?<=[\d%]) (?=we |vi |i )"
    r"|\b(?:so|thus|hence|because|since|as|and|but|så|da|fordi|idet|eftersom|og|och|men)\b"
)
_REJECT = re.compile(r"reject\w*|forkast\w*|f[öo]rkast\w*|afvis\w*|avvis\w*")
_KEEP = re.compile(
    r"accept\w*|retain\w*|keep|kept|behold\w*|bibeh\w*|behåll\w*|fasthold\w*|godta\w*|opretholde\w*"
)
_SIGNIFICANT = re.compile(r"(in|non|u|o|ikke|icke)?(?:significant(?:ly)?|signifikan(?:t|te|ta))")
_NEGATION = re.compile(
    r"not|cannot|never|no|non|fail\w*|unable|insufficient|ikke|inte|ej|icke|ingen|inget|intet"
)
_ALTERNATIVE = re.compile(r"h_?[1a]|alternativ\w*|mothypotes\w*|modhypotese\w*")
_NULL = re.compile(r"h_?[0o]|null|nul\w*|nollhypotes\w*")
# What may stand between a negation and the word that it negates.
_LINK = re.compile(
    r"to|be|been|is|was|we|i|it|can|could|an?|the|have|there|enough|sufficient|strong|evidence|reason|grounds"
    r"|basis|able|possible|statistically|for|therefore|h_?[0o]|null|hypothesis|att?|kan|vi|jeg|jag|man|de[nt]"
    r"|en|ett?|er|är|bliver?|derfor|därför|altså|alltså|dermed|därmed|statistiskt?|nok|tilstrækkelig"
    r"|tillräcklig[ta]|evidens|bevis|belæg|belägg|grund(?:lag)?|skäl|til|för|muligt|möjligt|\w*hypotesen"
)
_DOUBT = re.compile(r"without|little|lacks?|refuse|wrong|impossible|hardly|neither|uden|utan|næppe|knappast")
# "H0 of no effect is rejected" negates the effect.
_NO_EFFECT = re.compile(
    r"\b(?:no|ingen|inget) (?:linear |lineær |linjärt )?(?:effect|relation|association|slope|sam|effekt)\w*"
)
_WHOLE_CLAUSE: dict[str, bool | None] = {
    **dict.fromkeys(["a", "yes", "y", "ja"], True),
    **dict.fromkeys(["b", "no", "n", "nej", "ns", "n s", "ftr"], False),
    **dict.fromkeys(["false", "wrong", "falsk", "falskt"], None),
}


def read_decision(text: str, asked: Asked) -> Choice:
    words = comparable(text).replace("n't", " not").replace("n.s", "ns")
    words = re.sub(r"\b(do|ca|does|is)nt\b", r"\1 not", words).replace("ca not", "cannot")
    words = re.sub(r"^(?:option |svar )?([ab]) (?=reject|do not|f[oö]rkast)", r"\1) ", words)
    stated = {stance for clause in _CLAUSE_BREAK.split(words) for stance in _stances(clause)}
    picked = picked_options(text, asked.part.options or ("reject", "do not reject"))
    if picked is not None and len(picked) == 1 and stated <= {0 in picked}:
        return Choice(picked)
    if len(stated) != 1 or None in stated or (picked and len(picked) > 1):
        raise Doubt(Message("The decision is unclear. Write a to reject H₀, or b not to reject it."))
    return Choice(frozenset({0 if True in stated else 1}))


def _stances(clause: str) -> list[bool | None]:
    """True for each word that rejects H0, False for each that keeps it, and None for one in doubt."""
    words = re.findall(r"\w+", clause)
    if (whole := " ".join(words)) in _WHOLE_CLAUSE:
        return [_WHOLE_CLAUSE[whole]]
    stances = [_stance(words, position) for position, word in enumerate(words) if _takes_sides(word)]
    hedged = {"or", "eller", "if", "whether", "hvis", "maybe", "almost", "nearly", "næsten", "nästan"} & set(
        words
    )
    return [None] if stances and hedged else stances


def _takes_sides(word: str) -> bool:
    return any(pattern.fullmatch(word) for pattern in (_REJECT, _KEEP, _SIGNIFICANT))


def _stance(words: list[str], position: int) -> bool | None:
    word, before, after = words[position], words[:position], words[position + 1 :]
    negated = _is_negated(word, before, after)
    if negated is None:
        return None
    if found := _SIGNIFICANT.fullmatch(word):
        return bool(found[1]) == negated
    if after[:1] in (["region"], ["area"]) or "område" in word:
        return None
    rejects = bool(_REJECT.fullmatch(word))
    if _is_about_the_alternative(word, before, after):
        # A test never rejects the alternative, so who writes that may mean either.
        return None if rejects else not negated
    return rejects != negated


def _is_about_the_alternative(word: str, before: list[str], after: list[str]) -> bool:
    is_passive = word.endswith(("ed", "s", "et", "kept"))
    for each in [*reversed(before), *after] if is_passive else [*after, *reversed(before)]:
        if _NULL.fullmatch(each) or _ALTERNATIVE.fullmatch(each):
            return bool(_ALTERNATIVE.fullmatch(each))
    return False


def _is_negated(word: str, before: list[str], after: list[str]) -> bool | None:
    """None where a negation stands too far off to be sure that it belongs to this word."""
    earlier = [each for each in before if not _LINK.fullmatch(each)]
    later = [each for each in after if not _LINK.fullmatch(each)]
    negations = 0
    while earlier and _NEGATION.fullmatch(earlier[-1]):
        negations += 1
        earlier.pop()
    # Danish and Swedish put the negation after the verb, but "forkast at ikke ..." starts a new clause.
    follows = later[:1] in (["ikke"], ["inte"], ["ej"]) and not {"at", "att"} & set(
        after[: after.index(later[0])]
    )
    negations += bool(follows or after == ["not"])
    remote = _NO_EFFECT.sub("", " ".join(earlier)).split()
    nordic_tail = not word.isascii() or word.startswith(("forkast", "afvis", "avvis", "behold", "accepter"))
    trailing = nordic_tail and not follows and after[-1:] in (["ikke"], ["inte"], ["ej"])
    if (
        negations > 1
        or trailing
        or any(_NEGATION.fullmatch(each) or _DOUBT.fullmatch(each) for each in remote)
    ):
        return None
    return negations == 1
