import pytest

from ivr.sandbox.faults import Faults


async def test_faults_strike_in_order_until_spent_or_cleared():
    faults = Faults(["read", "write"])
    faults.add("read", "first", times=2)
    faults.add("read", "lasting", times=None)
    assert await faults.strike("write") is None
    assert [await faults.strike("read") for _ in range(4)] == ["first", "first", "lasting", "lasting"]
    faults.clear()
    assert await faults.strike("read") is None


async def test_a_fault_waits_for_its_given_or_usual_phase():
    faults = Faults(["write"], {"late": 2})
    faults.add("write", "late")
    faults.add("write", "late", phase=1)
    assert [await faults.strike("write", phase) for phase in (1, 1, 2, 2)] == ["late", None, "late", None]


def test_a_misspelt_operation_is_refused():
    with pytest.raises(ValueError, match="Unknown operation"):
        Faults(["write"]).add("wrote", "fault")
