"""Finding each student's file and reading its answers. Nothing here sees a key."""
