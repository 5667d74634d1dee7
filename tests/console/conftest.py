import pytest

from tests.desk import Desk, add_account


@pytest.fixture
async def desk(line):
    await add_account(line)
    desk = Desk(line)
    assert "Inbox" in (await desk.log_in()).text
    return desk
