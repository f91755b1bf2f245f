"""`grader serve`: the same folder in a browser. It holds no marking, and no second record."""
