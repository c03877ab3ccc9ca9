import pytest

from cogs.ui import controls


@pytest.fixture
def own_controls(room, monkeypatch):
    """Controls that the test declares are forgotten after it."""
    for name in ("_controls", "_handlers", "_server_handlers"):
        monkeypatch.setattr(controls, name, dict(getattr(controls, name)))
