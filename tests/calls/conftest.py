VOICE = ("gather", "relay")


def pytest_generate_tests(metafunc):
    """Every call is made over both voice channels, and by text too where it is marked so."""
    if "line" in metafunc.fixturenames:
        only, marked = map(metafunc.definition.get_closest_marker, ("only_by", "also_by_text"))
        metafunc.parametrize("carried_by", only.args if only else (*VOICE, "text") if marked else VOICE)
