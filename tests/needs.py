import os

import pytest


def lacking(what):
    """Skips where the machine lacks something, except in CI."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")
