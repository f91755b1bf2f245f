"""What `grader solve` shows."""
