"""From read answers to verdicts and scores."""
