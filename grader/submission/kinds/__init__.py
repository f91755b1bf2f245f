"""One reader for each kind of part, and the spelling rules that they share."""
