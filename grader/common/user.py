"""Who is at the keyboard, for signing what they decide."""

import getpass
from contextlib import suppress


def user_name() -> str:
    with suppress(OSError, KeyError):  # a container's user may have no name
        return getpass.getuser()
    return "instructor"
