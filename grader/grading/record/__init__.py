"""`record/`: all that was handed in and decided. Files are added to it, and never changed."""
