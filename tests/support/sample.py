"""One small finished cup, played once and copied for each test."""

import shutil

import pytest

from tests.support.cups import Cup, scripted

NAMES = ["=1+1", "<b>x</b>", 'a"b\\c', "[/code]", "Réti \u202e"]


@pytest.fixture(scope="session")
def _sample_folder(tmp_path_factory):
    """Five engines with awkward names. The higher seed wins every game."""
    cup = Cup(tmp_path_factory.mktemp("sample"))
    engines = [scripted(name, "--stamina", 10 - 2 * index) for index, name in enumerate(NAMES)]
    cup.write(*engines, top='name = "Sample"\nnodes = 1')
    cup.run()
    return cup.folder


@pytest.fixture
def sample(_sample_folder, cup):
    shutil.copytree(_sample_folder, cup.folder, dirs_exist_ok=True)
    return cup
