"""The term table as files and as a page."""
