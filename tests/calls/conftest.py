def pytest_generate_tests(metafunc):
    """Every call is made over both channels, unless it is about the workings of one."""
    if "line" in metafunc.fixturenames:
        only = metafunc.definition.get_closest_marker("only_by")
        metafunc.parametrize("carried_by", only.args if only else ("gather", "relay"))
