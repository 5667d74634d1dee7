import pytest

by_voice = pytest.mark.only_by("gather", "relay")
"""It is about a transfer, a hold, a caller ID or spoken words."""
