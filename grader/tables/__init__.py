"""Spreadsheets and delimited text: data tables and rosters."""
