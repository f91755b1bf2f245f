"""A Gradescope autograder: the zip to upload, and what it reads and writes there."""
