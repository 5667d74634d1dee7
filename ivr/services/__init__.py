"""Typed clients for outside services, the operations that flows ask for, and their handlers."""
