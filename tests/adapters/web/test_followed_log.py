import pytest

from cuplog.adapters.logs.log import open_public_log
from cuplog.adapters.web.followed_log import FollowedLog
from cuplog.domain.tournament.events import RulingKind
from cuplog.projections.forecast.settings import ModelSettings
from tests.support.showcase import Staged, engines

pytestmark = pytest.mark.slow


def test_no_odds_from_before_a_ruling_are_shown_after_it(tmp_path):
    league = Staged(engines("League", "round-robin", 4), tmp_path / "league.cuplog").advance()
    settings = ModelSettings(runs=50)
    with open_public_log(league.write()) as log:
        followed = FollowedLog(log, settings)
    before = followed.page()["moments"][-1]["forecast"]
    with open_public_log(league.rule(RulingKind.REWIND, round=2).write()) as log:
        followed.catch_up(log)
        afresh = FollowedLog(log, settings).page()["moments"][-1]["forecast"]
    assert followed.page()["moments"][-1]["forecast"] == afresh != before
