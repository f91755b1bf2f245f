"""A class that opens, saves and hands in at once, on loopback."""
