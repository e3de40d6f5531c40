import pytest

pytest.register_assert_rewrite("tests.engine.expected.compare")

from tests.engine.expected.compare import COMPARED  # noqa: E402


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    """A test that says it covers a result must compare it."""
    COMPARED.clear()
    outcome = yield
    claimed = {id for mark in item.iter_markers("covers") for id in mark.args}
    assert claimed <= COMPARED, f"Never compared: {sorted(claimed - COMPARED)}"
    return outcome
