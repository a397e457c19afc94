import pytest
from confinement.helpers import SECRET, set_out


@pytest.fixture
def canaries(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("CANVAS_TOKEN", SECRET)
    # A socket's path must be short.
    with set_out(tmp_path_factory.mktemp("c")) as canaries:
        yield canaries
