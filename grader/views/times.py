"""A moment, as students are shown it."""

from datetime import datetime

from grader.assignment.spec import AssignmentSpec


def shown_time(moment: datetime, spec: AssignmentSpec, *, seconds: bool = False) -> str:
    """On the course's clock, which is this computer's unless the assignment names a time zone."""
    zone = spec.late.zone if spec.late else None
    local = (moment if moment.tzinfo else moment.replace(tzinfo=zone)).astimezone(zone)
    return f"{local:%Y-%m-%d %H:%M}{f':{local:%S}' * seconds} {local:%Z}"
