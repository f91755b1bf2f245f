import re

import pytest

from grader.formulas.prose import prose
from grader.language import PLACEHOLDER, Language, Message, catalogue, catalogue_folders, language_codes
from tests.language.catalogues import english

CATALOGUES = [
    pytest.param(folder, code, id=f"{folder.parent.name}-{code}")
    for folder in catalogue_folders()
    for code in language_codes()
    if code != "en"
]


@pytest.mark.parametrize(("folder", "code"), CATALOGUES)
def test_nothing_is_missing_and_nothing_is_left_over(folder, code):
    assert {text for text, translation in catalogue(folder, code).items() if translation} == set(
        english()[folder]
    )


@pytest.mark.parametrize(("folder", "code"), CATALOGUES)
def test_a_translation_keeps_its_placeholders_and_maths(folder, code):
    for text, translation in catalogue(folder, code).items():
        assert set(PLACEHOLDER.findall(translation)) == set(PLACEHOLDER.findall(text)), text
        assert set(re.findall(r"\$[^$]*\$", translation)) == set(re.findall(r"\$[^$]*\$", text)), text


@pytest.mark.parametrize(
    ("code", "value", "figures", "shown"),
    [
        ("en", 0.270229, 4, "0.2702"),
        ("da", -1234.5, 6, "-1234,5"),
        ("sv", 5.267e-10, 3, "5,27e-10"),
        ("en", 120000, 4, "120000"),
    ],
)
def test_numbers(code, value, figures, shown):
    assert Language(code).number(value, figures) == shown


def test_a_value_is_never_read_as_a_template_or_as_maths():
    assert str(Message("{a} and {b}", a="{b}", b=Message("{c}", c=0.5))) == "{b} and 0.5"
    assert prose("costs {x} in $$", Language(), lambda name, language: "$1$") == ("costs $1$ in ", "$")
