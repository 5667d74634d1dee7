"""Builds the tagger from `sentences`. Only `make train` runs this, and only this needs torch."""
