from grader.assignment.part_labels import letters, part_labels, with_labels


def test_parts_are_lettered_within_their_problem():
    assert list(part_labels(["1.b1", "1.residual.3", "10.b1"]).values()) == ["1a", "1b", "10a"]
    assert [letters(position) for position in (25, 26, 27, 52)] == ["z", "aa", "ab", "ba"]


def test_only_whole_ids_are_replaced():
    labels = part_labels(["1.s", "1.sse", "1.residual.3"])
    assert (
        with_labels("1.s, 1.sse and 1.residual.3. Not 11.s or 1.5.", labels)
        == "1a, 1b and 1c. Not 11.s or 1.5."
    )
