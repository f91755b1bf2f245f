"""What a student is told when an expression passes a limit."""

from grader.common import limits
from grader.language import Message

TOO_LONG = Message("An expression may be at most {limit} characters long.", limit=limits.EXPRESSION_LENGTH)
TOO_DEEP = Message("An expression may be nested at most {limit} deep.", limit=limits.EXPRESSION_NESTING)
EXPONENT_TOO_LARGE = Message("An exponent may be at most {limit}.", limit=limits.EXPONENT)
