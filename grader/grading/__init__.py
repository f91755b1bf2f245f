"""A class and a term: the record, decisions, copying and results."""
