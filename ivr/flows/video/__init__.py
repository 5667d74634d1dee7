"""Urgent video visits through Doctorsa."""
