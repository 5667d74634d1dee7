"""Reaching a person, or leaving them a message."""
