"""Why a draw is thrown away."""


class Unusable(Exception):
    """This draw cannot be a variant. The text says why, for the case that no draw can."""
