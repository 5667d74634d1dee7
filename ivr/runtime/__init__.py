"""Loads a call, steps it and saves it; and runs the jobs that outlive a request."""
