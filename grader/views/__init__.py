"""Pages, PDFs and terminal text."""
