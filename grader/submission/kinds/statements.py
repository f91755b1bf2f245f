"""The sentences that state a test's decision, in English, Danish and Swedish.

A statement is matched whole, word by word and in order. So a mistyped negation is no statement at all, even
where the typo is another word: `we do nor reject`, `H0 kan er förkastas`.
"""

import re
from functools import cache

# In a pattern, a word in capitals stands for any of these. Each word ends in a space.
_WORDS = {
    "WE": "we|i|one|you|they|the test|the data|this",
    "CAN": "can|could|do|does|did|will|would|should|must|shall|have to|need to"
    "|choose to|decide to|are able to",
    "THUS": "therefore|thus|hence|then|clearly|safely|strongly|also|still|confidently",
    "NOT": "not",
    "FAIL": "(?:fail|fails|failed|failing|failure|(?:are |am )?(?:unable|not able)"
    "|(?:it is )?not possible) to",
    "HAVE": "there is|there was|we have|i have|the data (?:give|gives|provide|provides)",
    "HAVE_NOT": "(?:we|i) do not have|there (?:is|was) not|the data (?:do|does) not (?:give|provide)|not",
    "ENOUGH": "enough|sufficient|strong|very strong|strong enough|convincing|good|any",
    "NO": "no|insufficient|no (?:sufficient|strong|good)",
    "EVIDENCE": "(?:statistical )?(?:evidence|reason|grounds|basis)",
    "IS": "is|was|are|(?:can|could|should|must|will) be",
    "IS_NOT": "(?:is|was|are) not|(?:can|could|should|must|will) not be|fails to be|not",
    "NULL": "(?:the |our )?(?:h0|null|null hypothesis|hypothesis|h0 hypothesis)(?: h0)?|it",
    "OTHER": "(?:the )?(?:h1|alternative|alternative hypothesis)(?: h1)?",
    "REJECT": "rejects?|rejected",
    "KEEP": "accepts?|accepted|retains?|retained|keeps?|kept",
    "FAVOUR": "in favou?r of",
    "CONCLUDE": "concludes?|concluded",
    "THING": "it|this|(?:the )?(?:slope|intercept|result|test|effect|regression|model|relationship"
    "|relation|association|correlation|coefficient|difference|interaction|lack of fit"
    "|p value|p|t|f|[βb][0-9])",
    "VERY": "statistically|highly|very|clearly|highly statistically",
    "FINDING": "(?:(?:positive|negative) )?(?:linear )?(?:slope|result|effect|regression|relationship"
    "|relation|association|correlation|difference|interaction|lack of fit|evidence)",
    "VI": "vi|jeg|jag|man|testet|testen",
    "KAN": "kan|kunne|kunde|må|måste|skal|ska|bør|bör|vil|(?:vælger|väljer) att?",
    "ALTSAA": "derfor|därför|altså|alltså|dermed|därmed|således|klart|godt",
    "IKKE": "ikke|inte|ej|icke",
    "NUL": "h0|h0 hypotesen|nul ?hypotesen?|noll ?hypotes(?:en)?|hypotesen|den",
    "ANDEN": "h1|(?:den )?alternativ(?:e|a)? ?hypotes(?:en|e)?|modhypotesen|mothypotesen|alternativet",
    "FORKAST": "(?:f[oö]rkast|afvis|avvis)(?:e|er|a|ar)?",
    "FORKASTES": "(?:f[oö]rkast|afvis|avvis)(?:es|as|et|ad|at|t)",
    "BEHOLD": "(?:behold|bibehold|fasthold|oprethold|accepter|acceptér|behåll|bibehåll|godtag)"
    "(?:e|er|a|ar)?|godtar?",
    "BEHOLDES": "(?:behold|bibehold|fasthold|oprethold|accepter|behåll|bibehåll|godt|godtag)"
    "(?:es|as|s|et|ad|t)",
    "ER": "er|är|bliver|blir|var",
    "DER_ER": "der er|det finns|vi har|er der|finns det|har vi",
    "NOK": "nok|tilstrækkeligt?|tillräcklig[ta]?(?: med)?|stærk|starka?",
    "INGEN": "ingen|intet|inget|inga",
    "BEVIS": "(?:statistiskt? )?(?:evidens|bevis|belæg|belägg|grund|grundlag|skäl|stöd)"
    "(?: nok)?(?: til| for| för)? att?",
    "TING": "de[nt]|hældningen|lutningen|resultatet|teste[nt]|effekten|sammenhængen|sambandet|modellen"
    "|regressionen|forskellen|skillnaden|p værdien|p värdet|[βb][0-9]",
    "FUND": "(?:(?:positivt?|negativt?) )?(?:lineær |linjärt? )?(?:hældning|lutning|effekt|sammenhæng|samband"
    "|forskel|skillnad|resultat)",
    "STATISTISK": "statistiskt?|meget|stærkt|mycket|starkt|klart",
}
# `no` marks a negation, and `verb` and `done` are a verb's active and passive.
_ENGLISH_LEADS = [
    "WE? THUS? CAN? THUS? (?P<no>NOT)? THUS? {verb}",
    "WE? THUS? (?P<no>FAIL) {verb}",
    "HAVE? THUS? ENOUGH? EVIDENCE to {verb}",
    "HAVE? THUS? (?P<no>NO) EVIDENCE to {verb}",
    "(?P<no>HAVE_NOT) ENOUGH? EVIDENCE to {verb}",
]
_NORDIC_LEADS = [
    "VI? KAN? VI? ALTSAA? (?P<no>IKKE)? {verb}",
    "DER_ER? ALTSAA? (?P<no>IKKE|INGEN)? NOK? BEVIS {verb}",
    "det? (?:er|är|går) ALTSAA? (?P<no>IKKE)? (?:muligt|möjligt)? (?:at|att) {verb}",
]
_ENGLISH = [
    *(lead + " {what} {instead}" for lead in _ENGLISH_LEADS),
    "{what} THUS? IS? THUS? {done} {instead}",
    "{what} THUS? (?P<no>IS_NOT) THUS? {done} {instead}",
]
_NORDIC = [
    *(lead + " {what}" for lead in _NORDIC_LEADS),
    "VI? {verb} VI? ALTSAA? (?P<no>IKKE)? {what}",
    "VI? {verb} VI? {what} ALTSAA? (?P<no>IKKE)",
    "{what} (?:KAN|ER)? {what} ALTSAA? (?P<no>IKKE)? {done}",
    "{what} {done} {what} ALTSAA? (?P<no>IKKE)?",
]
# The forms, the words that fill them, and whether H0 is rejected when nothing is negated.
_VERDICTS = [
    (_ENGLISH, {"verb": "REJECT", "done": "rejected", "what": "NULL?", "instead": "(?:FAVOUR OTHER)?"}, True),
    (_ENGLISH, {"verb": "KEEP", "done": "KEEP", "what": "NULL?", "instead": ""}, False),
    (_ENGLISH, {"verb": "CONCLUDE", "done": "concluded", "what": "NULL", "instead": ""}, False),
    (
        _ENGLISH,
        {"verb": "(?:KEEP|CONCLUDE)", "done": "(?:KEEP|concluded)", "what": "OTHER", "instead": ""},
        True,
    ),
    (_NORDIC, {"verb": "FORKAST", "done": "FORKASTES", "what": "NUL?"}, True),
    (_NORDIC, {"verb": "BEHOLD", "done": "BEHOLDES", "what": "NUL?"}, False),
    (["(?P<no>no|non)? rejection (?:of NULL)?"], {}, True),
    (["VI? BEHOLD VI? ANDEN", "ANDEN BEHOLDES"], {}, True),
]
_SIGNIFICANCE = [
    "(?:THING THUS? IS?)? THUS? VERY? (?P<no>NOT|non)? VERY? significant FINDING?",
    "(?:THING IS)? THUS? VERY? (?P<no>insignificant|nonsignificant) FINDING?",
    "HAVE THUS? (?P<no>NOT)? (?:a|an)? VERY? significant FINDING",
    "HAVE? THUS? (?P<no>no) VERY? significant FINDING",
    "THING IS (?P<no>NOT)? VERY? significantly (?:different from|greater than|less than) (?:0|zero)",
    "(?:TING ER|ER TING)? ALTSAA? STATISTISK? (?P<no>IKKE)? STATISTISK? signifikant FUND?",
    "(?:TING ER)? ALTSAA? STATISTISK? (?P<no>usignifikant|osignifikant|insignifikant) FUND?",
    "DER_ER ALTSAA? (?P<no>IKKE)? (?:en|ett|et|nogen|något|någon)? STATISTISK? signifikant FUND",
    "DER_ER? ALTSAA? (?P<no>INGEN) STATISTISK? signifikant FUND",
    "TING ER (?P<no>IKKE)? signifikant (?:forskellig|skild) (?:fra|från) (?:0|nul|noll)",
]

VERDICT_WORD = re.compile(
    r"\b(?:reject|accept|retain|keep|kept|f[oö]rkast|afvis|avvis|behold|behåll|bibeh|fasthold|oprethold|godta)"
    r"|\bconclude\w* (?:the )?(?:h[01]|null|alternative)"
)
SIGNIFICANCE_WORD = re.compile("signifi[ck]ant")


def verdict_in(clause: str) -> bool | None:
    """Whether `clause` says that H0 is rejected, or None if it is no such statement."""
    for forms, fillings, rejects in _VERDICTS if VERDICT_WORD.search(clause) else ():
        for form in forms:
            if found := _compiled(form.format_map(fillings)).fullmatch(clause + " "):
                return rejects != bool(found.groupdict().get("no"))
    return None


def significance_in(clause: str) -> bool | None:
    """Whether `clause` says that the result is significant, or None if it is no such statement."""
    for form in _SIGNIFICANCE:
        if found := _compiled(form).fullmatch(clause + " "):
            return not found["no"]
    return None


@cache
def _compiled(form: str) -> re.Pattern[str]:
    def spelled(found: re.Match[str]) -> str:
        return f"(?:(?:{_WORDS.get(found[1], found[1])}) )" if found[1] else ""

    return re.compile(re.sub(r"(?<![?<])\b(\w+)| ", spelled, form))
