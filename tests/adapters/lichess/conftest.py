import os

import pytest

from tests.support.lichess import stand_in


@pytest.fixture
def server(monkeypatch):
    for name in list(os.environ):
        if name.lower().endswith("_proxy") or name.startswith("LICHESS_"):
            monkeypatch.delenv(name)
    with stand_in() as server:
        yield server
