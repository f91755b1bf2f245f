"""What people call the parts of a sheet: 1a, 1b, 2a. Files and results keep the ids, such as `1.b1`."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from string import ascii_lowercase

_ID = re.compile(r"(?<![\w.])\d+\.[^\W\d]\w*(?:\.\d+)?")


def part_labels(ids: Iterable[str]) -> dict[str, str]:
    """The label of each id. `ids` are all of one student's, in the order of their sheet."""
    labels, seen = {}, Counter[str]()
    for part_id in ids:
        problem = part_id.partition(".")[0]
        labels[part_id] = problem + letters(seen[problem])
        seen[problem] += 1
    return labels


def part_id_of(written: str, labels: Mapping[str, str]) -> str:
    """From a label or an id in any letter case. What is neither is returned as it is."""
    plain = written.strip().lower()
    return next((part for part, label in labels.items() if plain in (part.lower(), label)), written)


def letters(position: int) -> str:
    """From 0: a to z, then aa, ab and so on."""
    rounds, letter = divmod(position, len(ascii_lowercase))
    return (letters(rounds - 1) if rounds else "") + ascii_lowercase[letter]


def with_labels(text: str, labels: Mapping[str, str]) -> str:
    """A message with each id in it replaced by its label."""
    return _ID.sub(lambda found: labels.get(found[0], found[0]), text)
