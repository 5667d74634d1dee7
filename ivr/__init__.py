"""A phone line for medical practices."""
