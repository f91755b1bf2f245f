"""How much room a plot's text takes."""

_FONT = 13
_LETTER = 0.56  # the width of a usual letter, as a share of the font's size


def text_width(text: str) -> float:
    return len(text) * _FONT * _LETTER


def fitting_size(text: str, room: float) -> float:
    """The size of font in which the text fits."""
    return round(_FONT * min(1, room / (text_width(text) or 1)), 1)
