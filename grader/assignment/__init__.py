"""An instructor's assignment, and the variants frozen for its students."""
