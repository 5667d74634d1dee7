from tests.desk import PASSWORD, Desk, words_of
from tests.servers import Server


async def test_accounts_are_added_listed_and_removed(line, tmp_path):
    ivr = Server(line, tmp_path).run
    assert await ivr("staff", "add", "Maria", typing="short\n") == (
        2,
        "A password needs at least 12 characters.\n",
    )
    assert await ivr("staff", "add", "Maria", typing=f"{PASSWORD}\n") == (0, "Added maria.\n")
    assert await ivr("staff", "list") == (0, "maria\n")
    assert "Settings" in words_of(await Desk(line).log_in())
    assert (await ivr("staff", "role", "maria", "Desk"))[0] == 0
    assert await ivr("staff", "list", "--roles") == (0, "maria (desk)\n")
    assert "Settings" not in words_of(await Desk(line).log_in())
    assert await ivr("staff", "remove", "MARIA") == (0, "Removed maria.\n")
    assert (await ivr("staff", "remove", "maria"))[0] == 2
    assert (await Desk(line).log_in()).status_code == 401
