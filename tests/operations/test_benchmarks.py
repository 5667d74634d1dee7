from benchmarks import large_practice, understanding


async def test_a_large_practice_makes_its_first_offers_within_the_budget_of_requests():
    _, requests = await large_practice.first_offers()
    assert requests <= 40


def test_understanding_can_be_timed(capsys):
    understanding.main([], count=20)
    assert "20 utterances" in capsys.readouterr().out
