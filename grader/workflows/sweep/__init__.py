"""Drawing many variants of an exercise, and answering each rightly, wrongly and by guessing."""
