"""What the columns that name a person are called, in English, Danish and Swedish."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

_PERSON = "students?|stud|studie|studerende|elev|pupil|candidate|matric(?:ulation)?|matrikel|eksamens"
_NUMBER = "ids?|no|nr|num|number|nummer|code"

# Matched against the whole of a header's `folded` form; the first that fits decides.
_ROLES = {
    "sis_id": "sisuserid|sisid|sisbrugerid|sisanvändarid",
    "id_number": "idnumber|idnummer|idnr",
    "student_id": f"(?:your|dit|ditt)?(?:{_PERSON})(?:{_NUMBER})(?:{_NUMBER})?|sid|orgdefinedid",
    "id": "ids?",
    "username": "sisloginid|sisinloggningsid|login(?:id|name)?|user(?:name|id)?|netid|bruger(?:navn|id)"
    "|användar(?:namn|id)",
    "email": "(?:your|student|din)?(?:e?mail|e?post|mejl)(?:address?e?|adresse?)?",
    "participant": "identifier|identifikator|identifikation|identifierare",
    "student": "students?|studerende|studenter|elev(?:er)?",
    "first_name": "firstnames?|givennames?|forename|fornavne?|förnamn",
    "last_name": "lastname|surname|familyname|efternavn|efternamn",
    "name": "(?:your|full|student|display)?name|(?:fuldt?|fulde|dit)?navn|(?:fullständigt|hela|ditt)?namn",
}
_ROLE = re.compile("|".join(f"(?P<{role}>{pattern})" for role, pattern in _ROLES.items()))


def folded(text: str) -> str:
    """Letters and digits alone, in lower case."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text).casefold())


def without_brackets(header: str) -> str:
    return re.sub(r"\([^()]*\)|\[[^\[\]]*\]", "", header)


@lru_cache(maxsize=4096)
def role_of(header: str) -> str | None:
    match = _ROLE.fullmatch(folded(without_brackets(header.replace(" #", " no"))))
    return match.lastgroup if match else None


def roles_in(cells: Sequence[str]) -> dict[str, int]:
    """The first column of each role."""
    roles = [(role_of(cell) if len(cell) < 100 else None, column) for column, cell in enumerate(cells)]
    return {role: column for role, column in reversed(roles) if role}
