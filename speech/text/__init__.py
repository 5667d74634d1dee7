"""Utterances as plain text: folding them, cutting them, and making them fit to be spoken."""
