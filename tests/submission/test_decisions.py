"""A decision in words is read as it was meant, or not at all."""

import re
from string import ascii_lowercase

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.submission.reading_support import answer, shown

REJECTIONS = """
    Conclude Ha
    conclude H_a
    Since |t*| = 4.2 > 2.2, we conclude Ha
    Reject Ho
    Reject H0: β1 = 0
    H0: rejected
    Reject the null hypothesis (H0) at α = 0.05
    p = 0.003 < 0.05, so we reject H0
    p<0.05 → reject
    Reject H0 (p = 0.003)
    Reject H0 p < 0.05
    Decision: reject H0
    There is sufficient evidence to reject the null hypothesis
    We therefore reject H0 and conclude that wing length depends on age
    Reject H0 because age has a significant effect on wing length
    Reject H0. There is a significant linear relationship between age and wing length.
    The p-value is small, so H0 can be rejected
    Because the interval does not contain 0, I reject the null
    The slope is significantly different from zero
    Da p < 0,05 forkaster vi nulhypotesen
    H0 forkastes på 5 % niveau, da p-værdien er lille
    p < 0,05, derfor forkastes H0
    Der er en signifikant sammenhæng
    Vi förkastar nollhypotesen på 5%-nivån
    Eftersom p < 0,05 kan vi förkasta H0
    Lutningen är signifikant skild från noll
"""
# The negation stands between stars.
NEGATED = """
    do *not* reject
    we do *not* reject H0
    We *don't* reject the null hypothesis
    *can't* reject H0
    H0 *cannot* be rejected
    H0 is *not* rejected, because p > 0.05
    *not* rejected
    *fail* to reject H0
    We *failed* to reject H0 at the 5% level
    *unable* to reject H0
    p = 0.31 > 0.05, so we do *not* reject H0
    Since p > 0.05 we *cannot* (at the 5 % level) reject H0
    There is *not* enough evidence to reject H0
    There is *no* evidence to reject H0
    *insufficient* evidence to reject the null
    We *cannot* conclude Ha
    *not* significant
    *no* significant relationship
    There is *no* significant relationship between age and wing length
    The slope is *not* significantly different from 0
    *non*-significant
    *insignificant*
    *no*
    forkast *ikke*
    Vi forkaster *ikke* H0
    vi forkaster H0 *ikke*
    H0 kan *ikke* forkastes
    H0 forkastes *ikke*, da p > 0,05
    Da p > 0,05 kan vi *ikke* afvise nulhypotesen
    Der er *ikke* nok evidens til at forkaste H0
    *ikke* signifikant
    Der er *ingen* signifikant sammenhæng
    *nej*
    förkasta *inte*
    Vi kan *inte* förkasta nollhypotesen
    H0 kan *ej* förkastas
    H0 förkastas *ej*
    Vi förkastar *ej* H0
    Det går *inte* att förkasta H0
    *ej* signifikant
    Det finns *inget* signifikant samband
    Sambandet är *ej* signifikant
    *icke*-signifikant
"""
REFUSED = """
    we do nor reject H0
    we do now reject H0
    fial to reject H0
    H0 kan er förkastas
    Reject H0? No
    Reject H0, not
    H0 is rejected: flase
    The test does not, with p = 0.2, reject H0
    Since p > 0.05 we cannot, as p = 0.2, reject H0
    It would be wrong to reject H0
    We nearly reject H0
    Reject H0, but only if p < 0.01
    Vi kan ikke konkludere, at H0 forkastes
    a) do nto reject
    t is in the rejection region
"""
KEYS = ascii_lowercase + "æøåäö' ,.-0"


def lines(block):
    return [line.strip() for line in block.strip().split("\n")]


def read(text):
    return shown(answer("decision", text).reading)


def typos(word):
    """One key left out, added, replaced or swapped with the next."""
    cuts = [(word[:position], word[position:]) for position in range(len(word) + 1)]
    return sorted(
        {start + key + end[skipped:] for start, end in cuts for key in ["", *KEYS] for skipped in (0, 1)}
        | {start + end[1::-1] + end[2:] for start, end in cuts}
    )


@pytest.mark.parametrize("text", lines(REJECTIONS))
def test_a_rejection_is_read(text):
    assert read(text) == "(a)"


@pytest.mark.parametrize("text", [*lines(NEGATED), "Conclude H0", "p > 0.05, hence we retain H0"])
def test_a_decision_not_to_reject_is_read(text):
    assert read(text.replace("*", "")) == "(b)"


@pytest.mark.parametrize("text", lines(REFUSED))
def test_a_sentence_that_is_not_understood_whole_is_refused(text):
    assert read(text) is None


@pytest.mark.parametrize("text", lines(NEGATED))
def test_no_typo_in_a_negation_gives_the_opposite(text):
    before, negation, after = text.split("*")
    assert [typo for typo in typos(negation) if read(before + typo + after) == "(a)"] == []


@settings(derandomize=True, max_examples=500, deadline=None, database=None)
@given(st.sampled_from(lines(NEGATED)), st.data())
def test_nor_does_a_second_typo_in_another_word(text, data):
    before, negation, after = text.split("*")
    words = re.findall(r"\S+|\s", before), re.findall(r"\S+|\s", after)
    for side in filter(None, words):
        position = data.draw(st.integers(0, len(side) - 1))
        side[position] = data.draw(st.sampled_from(typos(side[position])))
    assert read("".join([*words[0], data.draw(st.sampled_from(typos(negation))), *words[1]])) != "(a)"
