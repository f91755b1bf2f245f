"""The searches for causes that lie outside the asked parts. Each offers candidates, and decides nothing."""
