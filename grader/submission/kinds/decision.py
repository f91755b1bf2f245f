"""An answer that says whether H0 is rejected: a letter, or a statement with the reasons for it.

Every word of the statement must be understood, and every other clause must plainly be a reason or a remark
on the result. Anything else is refused.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from grader.language import Message
from grader.submission.answers import Choice
from grader.submission.kinds.asked import Asked, Doubt
from grader.submission.kinds.choice import comparable, picked_options
from grader.submission.kinds.statements import SIGNIFICANCE_WORD, VERDICT_WORD, significance_in, verdict_in

_NUMBER = r"\d*[.,]?\d+"
_LEVEL_WORDS = r"(?:significance level|level of significance|level|signifikansniv\w+|niv(?:eau|å)\w*)"
_RESPELLINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"\b(?:can't|cant|cannot)\b", "can not"),
        (r"\b(do|does|did|is|was|are|could|would|should)(?:n'?t|not)\b", r"\1 not"),
        (r"\b(there|it)'s\b", r"\1 is"),
        (r"\bn\.s\b", "ns"),
        (r"\bh[_ ]?[0o]\b", "h0"),
        (r"\bh_?[1a]\b", "h1"),
        (r"\b(h[01]) ?[:,(]? ?(?:β|beta|b|ρ|rho)_?\d? ?(?:=|≠|!=|<|>) ?-?\d+(?:[.,]\d+)?\)?", r"\1"),
        (r"\((h[01])\)|^(h0):", r"\1\2"),
        (r"(?<=[^\W\d]|0)-(?=[^\W\d])", " "),
        (r"^(?:(?:decision|conclusion|answer|beslutning|konklusion|beslut|slutsats|svar) ?[:=] ?)", ""),
        (r"\b(?:til fordel for|till förmån för) (?:h1|alternativet)", ""),
        (
            rf",? ?\b(?:at|on|with|på|ved|vid|med) (?:(?:the|a|an|et|ett|en|this) )?(?:{_LEVEL_WORDS} )?"
            rf"(?:(?:of|på) )?(?:(?:α|alpha|alfa|δ) ?=? ?)?{_NUMBER}(?: ?%)?"
            rf"(?:[- ]{_LEVEL_WORDS})?",
            "",
        ),
    ]
]
_BECAUSE = "because|since|as|given that|fordi|da|idet|eftersom|då|för att(?! förkasta)"
_THEREFORE = (
    "so|and so|which means(?: that)?|meaning(?: that)?|så|dvs|→"
    "|(?:(?<=[,;.] )|(?<=and ))(?:thus|hence|therefore|derfor|därför|altså|alltså)"
    "|(?<=[\\dα] )(?:thus|hence|therefore|derfor|därför|altså|alltså)"
)
_BREAK = re.compile(
    rf"(?P<because>\b(?:{_BECAUSE})\b)|(?P<therefore>(?<!\w)(?:{_THEREFORE})(?!\w)|→)"
    r"|[;:!]|[,.](?!\d)| - |\b(?:and|og|och)\b| (?=[ptf](?: value)? ?[<>=] ?[\d.α])"
    r"|(?<=[\d%α])(?<!h[01]) (?=we |i |vi |h0 |the null |reject|do not |fail|kan |f[oö]rkast|afvis)"
    r"|(?<=alpha) (?=we )"
)
_ASIDE = re.compile(r"\(([^()]*)\)")
_DOUBT = re.compile(
    r"\?|\b(?:or(?! equal)|eller(?! li[gk])|if|unless|whether|hvis|maybe|perhaps|måske|kanske)\b"
)
# What a remark on the result speaks of, and what a complete one may end in.
_SUBJECT = (
    r"[<>=≠] ?-?\S+|\b\d+[.,]\d+|\b(?:is|er|är|contains?|includes?|than|end|än|[oö]ver|under) 0|[αβ]"
    r"|\b(?:alpha|alfa|zero|nul|noll|slope|intercept|relat|associat|correlat|effect|evidence|linear|line"
    r"|value|level|interval|depend|predict|fit|model|hældning|lutning|sammenhæng|samband|effekt|evidens|lineær"
    r"|linjär|værdi|värde|afhæng|beror|small|large|low|high|lille|stor|lite[nt])\w*"
)
# Words around a statement: "I think", what H0 says, as in "H0 of no effect", and what a finding is between.
_CONTENT = re.compile(
    r"^(?:we|i|vi|jeg|jag) (?:can |kan )?(?:conclude|think|find|konkluderer?|mener|anser)(?: that| att?)? "
    r"(?=we |there |the (?!null$|alternative)|h0 \w|vi |der |det )|"
    rf"(?:(?<=h0)|(?<=sis|ull|sen)) (?:that|of|om) (?:\S+ ){{0,8}}(?:{_SUBJECT})"
    r"(?= (?:is|can|kan|f[oö]rkast|afvis)|$)"
    r"| (?:between|mellem|mellan) [\w ]+$"
)
_ALONE = {
    **dict.fromkeys(["yes", "y", "ja"], True),
    **dict.fromkeys(["no", "n", "nej", "ns", "ftr", "dnr"], False),
}


class _Clause(NamedTuple):
    text: str
    is_reason: bool  # it follows "because", or leads to "so"


def read_decision(text: str, asked: Asked) -> Choice:
    words = comparable(text)
    words = re.sub(r"^(?:option |svar )?([ab]) (?=reject|do not|f[oö]rkast)", r"\1) ", words)
    options = asked.part.options or ("reject", "do not reject")
    picked = picked_options(words, options)
    if picked is None:
        stated = _stated(words, asked)
    elif len(picked) > 1 or words in map(comparable, options):
        stated = {position == 0 for position in picked}
    else:
        stated = {0 in picked, *(_stance(clause.text, decided=True) for clause in _clauses(words))} - {None}
    if len(stated) != 1:
        raise _unclear()
    return Choice(frozenset({0 if True in stated else 1}))


def _stated(words: str, asked: Asked) -> set[bool | None]:
    clauses = list(_clauses(words))
    decided = any(verdict_in(_CONTENT.sub("", clause.text)) is not None for clause in clauses)
    names = [name.casefold() for name in (*asked.problem.x_names, *asked.problem.y_names) if len(name) > 1]
    subject = "|".join([_SUBJECT, *map(re.escape, names)])
    stated: set[bool | None] = set()
    for clause in clauses:
        stance = _stance(clause.text, decided=decided)
        if stance is not None:
            stated.add(stance)
            continue
        # Before the statement, a clause that breaks off may hold its negation: "it does not, ..., reject".
        pattern = subject if stated or clause.is_reason else f"(?:{subject}) ?%?$"
        if _DOUBT.search(clause.text) or not (
            re.search(pattern, clause.text) or (stated and clause.is_reason)
        ):
            raise _unclear()
    return stated


def _clauses(words: str) -> Iterator[_Clause]:
    """What stands in brackets comes last, so that it parts no statement."""
    for pattern, replacement in _RESPELLINGS:
        words = pattern.sub(replacement, words)
    words = re.sub(r"^\(?[ab][).:,] ", "", words)
    for sentence in _ASIDE.sub(" ", words), *_ASIDE.findall(words):
        sentence = re.sub(r"\b(between|mellem|mellan)((?: \w+)+?) (?:and|og|och) ", r"\1\2 ", sentence)
        start, explains, explained = 0, False, False
        for found in [*_BREAK.finditer(sentence), None]:
            text = " ".join(sentence[start : found.start() if found else None].split())
            mark = found.lastgroup if found else None
            if text:
                # A reason that comes first is followed by the statement, with no word to show where it ends.
                yield _Clause(text, mark == "therefore" or (explains and explained))
            elif mark == "therefore" and not explained:
                raise _unclear()  # `so significant` is one key from `no significant`
            explained = explained or bool(text)
            explains = mark == "because" or (explains and (not text or bool(found and found[0].isalpha())))
            start = found.end() if found else start


def _stance(clause: str, *, decided: bool) -> bool | None:
    """True if the clause rejects H0, False if it keeps it, and None if it is about something else.

    Once the answer has `decided` in so many words, talk of significance may be free.
    """
    if clause in _ALONE:
        return _ALONE[clause]
    bare = _CONTENT.sub("", clause)
    if VERDICT_WORD.search(clause):
        stance = verdict_in(bare)
    elif SIGNIFICANCE_WORD.search(clause):
        stance = significance_in(bare)
        if decided:
            return stance
    else:
        return None
    if stance is None:
        raise _unclear()
    return stance


def _unclear() -> Doubt:
    return Doubt(Message("The decision is unclear. Write a to reject H₀, or b not to reject it."))
