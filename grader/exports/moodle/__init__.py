"""A Moodle assignment: sheets out, and grades and feedback back."""
