"""The settings, the practice file, and the checks on both."""
