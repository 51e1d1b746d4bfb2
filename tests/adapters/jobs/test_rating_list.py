import csv
import os
import random
import shutil
import sqlite3
import tomllib

import pytest

from cuplog import api
from cuplog.adapters.files.encoding import named_encoding
from cuplog.adapters.files.list_file import read_list_file
from cuplog.adapters.files.pgn import parts
from cuplog.adapters.jobs.importing.import_games import correct_game, import_games
from cuplog.adapters.jobs.rating.rate import rate_files
from cuplog.adapters.jobs.rating_list import cache
from cuplog.adapters.jobs.rating_list.update import Newcomer, update_list
from cuplog.adapters.views.json_data import json_of
from cuplog.adapters.views.kept_list import kept_list_csv, kept_list_post
from cuplog.domain.errors import BadInputError
from tests.support.cups import scripted
from tests.support.programs import ROOT
from tests.support.sample import NAMES

LEAGUES = ROOT.parent / "shared" / "data" / "engine-leagues"
FIELD = ["Fish 2", "Fish 1", "Wasp 4.5", "Owl"]


def event(name, players=FIELD, day="2024.03.01", cycles=4, tags=""):
    """A round robin in which the earlier players tend to win."""
    chance, games = random.Random(name), []
    for cycle in range(cycles):
        for white in players:
            for black in (each for each in players if each != white):
                better = "1-0" if players.index(white) < players.index(black) else "0-1"
                result = chance.choice([better, better, "1-0", "0-1", "1/2-1/2", "1/2-1/2"])
                quoted = [each.replace("\\", "\\\\").replace('"', '\\"') for each in (white, black)]
                games.append(
                    f'[Event "{name}"]\n[Date "{day}"]\n[Round "{len(games) + 1}"]\n'
                    f'[White "{quoted[0]}"]\n[Black "{quoted[1]}"]\n[Result "{result}"]\n{tags}\n'
                    f"1. {'abcdefgh'[cycle % 8]}4 {{book}} e5 {result}\n\n"
                )
    return "".join(games)


class Keeper:
    def __init__(self, folder):
        self.folder, self.path, self.warnings = folder, folder / "list.toml", []
        (folder / "games").mkdir()

    def put(self, name, text):
        (path := self.folder / "games" / name).write_text(text, encoding="utf-8")
        return path

    def __call__(self, settings="", sources='["games"]', **options):
        self.path.write_text(f"sources = {sources}\n{settings}", encoding="utf-8")
        self.warnings = []
        warn = self.warnings.append
        return update_list(read_list_file(self.path, warn), warn, **options)

    def updated(self, settings=""):
        """Held against a run without the cache."""
        kept, warnings = self(settings), self.warnings
        shutil.rmtree(self.folder / "list.cache")
        fresh = self(settings)
        assert fresh.parsed == fresh.sources
        assert (json_of(kept), warnings) == (json_of(fresh), self.warnings)
        return kept

    def refusal(self, settings, **options):
        with pytest.raises(BadInputError) as caught:
            self(settings, **options)
        return "\n".join(caught.value.args).replace(f"{self.path}: ", "")


@pytest.fixture
def keeper(tmp_path):
    keeper = Keeper(tmp_path)
    keeper.put("a.pgn", event("Spring"))
    keeper.put("b.pgn", event("Autumn", ["Fish 3", *FIELD], "2024.09.01"))
    return keeper


def elos(rated):
    return {row.name: row.elo for row in rated.ratings}


@pytest.mark.skipif(not LEAGUES.is_dir(), reason="the engine leagues of ../shared are absent")
def test_an_update_of_real_leagues_parses_only_what_is_new_or_changed(tmp_path, monkeypatch):
    keeper, parsed, read_blocks = Keeper(tmp_path), [], parts.read_blocks
    monkeypatch.setattr(
        parts, "read_blocks", lambda path: parsed.append(path.name) or read_blocks(path)
    )
    first, second, third, *others = sorted(LEAGUES.glob("s1[89]-league-*.pgn.gz"))
    for path in (first, *others):
        shutil.copyfile(path, tmp_path / "games" / path.name)
    before = keeper()
    shutil.copyfile(second, tmp_path / "games" / second.name)
    shutil.copyfile(third, tmp_path / "games" / first.name)
    parsed.clear()
    after = keeper()
    assert parsed == [first.name, second.name]
    assert after.games != before.games
    assert json_of(keeper.updated()) == json_of(after)
    monkeypatch.undo()
    plain = rate_files(sorted((tmp_path / "games").iterdir()), lambda _: None)
    fields = ("name", "elo", "elo_low", "elo_high", "games", "los")
    assert [[getattr(row, each) for each in fields] for row in after.ratings] == [
        pytest.approx([getattr(row, each) for each in fields]) for row in plain.ratings
    ]


@pytest.mark.windows_too
def test_the_cache_follows_every_change_of_a_source(keeper):
    first = keeper()
    assert (first.parsed, keeper().parsed) == (2, 0)
    os.utime(path := keeper.folder / "games" / "a.pgn", (1e9, 1e9))
    assert keeper.updated().parsed == 0
    keeper.put("a.pgn", event("Spring").replace("Owl", "Elk"))
    os.utime(path, (1e9, 1e9))
    changed = keeper.updated()
    assert (changed.parsed, "Elk" in changed.names) == (1, True)
    path.unlink()
    assert keeper().games == 80
    assert len(list((keeper.folder / "list.cache").iterdir())) == 1


def test_settings_need_no_parsing(keeper):
    keeper()
    kept = keeper.updated('from = 2024-06-01\n[aliases]\n"Fish 1" = "Fish 2"')
    assert (kept.parsed, kept.games) == (0, 72)
    assert kept.left_out == {"outside the dates": 40, "between a name and itself": 16}


def test_another_release_or_encoding_parses_again(keeper, monkeypatch):
    keeper()
    monkeypatch.setattr(cache, "_reader", lambda: "another")
    assert keeper().parsed == 2
    token = named_encoding.set("cp1250")
    try:
        assert keeper().parsed == 2
    finally:
        named_encoding.reset(token)


def test_a_cache_that_another_user_wrote_is_not_believed(keeper, monkeypatch, tmp_path):
    assert (keeper().parsed, keeper().parsed) == (2, 0)
    monkeypatch.setenv("CUPLOG_HOME", str(tmp_path / "another user"))
    assert keeper().parsed == 2


def test_a_damaged_cache_is_not_believed(keeper):
    whole = keeper()
    one, other = (keeper.folder / "list.cache").iterdir()
    good = one.read_bytes()
    flips = [good[:at] + bytes([good[at] ^ 1]) + good[at + 1 :] for at in (0, 40, len(good) - 30)]
    for damaged in (b"", good[:-1], good + b"\0", other.read_bytes(), *flips):
        one.write_bytes(damaged)
        assert ((kept := keeper()), kept.parsed) == (whole, 1)
    shutil.rmtree(one.parent)
    one.parent.write_text("in the way")
    assert keeper() == whole
    assert ["cannot be written" in each for each in keeper.warnings] == [True]


def test_a_log_that_grew_in_its_wal_file_is_parsed_again(keeper):
    log = keeper.folder / "games" / "imported.cuplog"
    (pgn := keeper.folder / "c.pgn").write_text(event("Winter", cycles=1))
    import_games([pgn], log, None, {}, print)
    # An open connection keeps the writer from folding the -wal file into the log.
    other = sqlite3.connect(log, isolation_level=None)
    other.execute("PRAGMA journal_mode = WAL")
    other.execute("BEGIN")
    other.execute("SELECT count(*) FROM stored_events").fetchall()
    before, stored = keeper(), os.stat(log)
    correct_game(log, 1, "void", "a test")
    assert (stored.st_size, stored.st_mtime_ns) == (log.stat().st_size, log.stat().st_mtime_ns)
    after = keeper.updated()
    other.close()
    assert (after.parsed, after.games) == (1, before.games - 1)
    assert keeper().parsed == 0


def test_a_game_in_two_sources_counts_once_also_from_the_cache(keeper):
    once = keeper()
    keeper.put("copy.pgn", event("Spring").replace("{book} ", ""))
    import_games([keeper.folder / "games/b.pgn"], keeper.folder / "games/b.cuplog", None, {}, print)
    twice = keeper.updated()
    assert (twice.parsed, twice.left_out) == (2, {"the same game again": once.games})
    assert elos(twice) == pytest.approx(elos(once))
    assert "Left out: 128 the same game again." in kept_list_post(twice)


@pytest.mark.parametrize(
    ("sources", "games"),
    [
        ('"games"', 140),
        ('["games/*.pgn", "games/a.pgn"]', 128),
        ("['games\\**\\c.*']", 12),
        ('["games/[x]"]', 12),
        ('["g*"]', 140),
        ('["."]\n[exclude]\nsources = ["games/?.pgn"]', 12),
    ],
)
def test_sources(keeper, sources, games):
    (keeper.folder / "games" / "[x]").mkdir()
    keeper.put("[x]/c.PGN", event("Winter", cycles=1))
    keeper.put("[x]/book.pgn", '[Event "?"]\n\n1. e4 e5 *\n')
    keeper.put("notes.txt", "no games")
    kept = keeper(sources=sources)
    assert (kept.games, kept.left_out) == (games, {})


@pytest.mark.parametrize(
    ("day", "why"),
    [
        ("2024.01.01", None),
        ("2024-06-30", None),
        ("2024.06.??", None),
        ("2024.07.01", "outside the dates"),
        ("2023.??.??", "outside the dates"),
        ("2024.??.??", "without a date that places them"),
        ("01.02.2024", "without a date that places them"),
    ],
)
def test_dates(keeper, day, why):
    keeper.put("b.pgn", event("Other", day=day, cycles=1))
    assert keeper('from = 2024-01-01\nto = "2024.06.30"').left_out == ({why: 12} if why else {})


def test_exclusions(keeper):
    keeper.put("c.pgn", event("Blitz 1", cycles=1))
    keeper.put("d.pgn", event("Odd", cycles=1, tags='[Termination "time forfeit"]\n'))
    kept = keeper(
        '[exclude]\nengines = ["owl", "Wasp 4.6"]\nevents = "blitz*"\nterminations = ["time *"]'
    )
    assert list(kept.left_out.values()) == [12, 12, 56]
    assert 'no engine is named "Wasp 4.6". Did you mean "Wasp 4.5"?' in keeper.warnings[0]
    games = (event("Spring") + event("Autumn", ["Fish 3", *FIELD])).split("[Event")
    path = keeper.put("e.pgn", "[Event".join(each for each in games if "Owl" not in each))
    without = rate_files([path], print).ratings
    assert [row.elo_low for row in kept.ratings] == pytest.approx([row.elo_low for row in without])


def test_anchors_least_games_and_best_versions(keeper):
    settings = '[anchors]\nowl = 2000\n"Fish 2" = 2300\n[families]\nFish = "Fish *"'
    whole, kept = keeper(settings), keeper(f"min_games = 33\n{settings}", crosstable=True)
    assert (elos(kept)["Owl"], elos(kept)["Fish 2"]) == pytest.approx((2000, 2300))
    assert [row.name for row in kept.unlisted] == ["Fish 3"]
    assert elos(kept).items() < elos(whole).items()
    assert [sum(cell.games for cell in row if cell) for row in kept.crosstable] == [48] * 4
    best = max((name for name in kept.names if "Fish" in name), key=elos(kept).get)
    assert {row.name for row in kept.best_versions} == {best, "Wasp 4.5", "Owl"}
    assert [row.rank for row in kept.best_versions] == [1, 2, 3]
    by_word = keeper("families_by_first_word = true").best_versions
    assert sorted(row.family for row in by_word) == ["Fish", "Owl", "Wasp"]


def test_changes_since_a_file_or_a_day(keeper):
    anchor = "[anchors]\nOwl = 2000"
    spring = keeper(f"to = 2024-06-01\n{anchor}")
    (keeper.folder / "old.csv").write_text("".join(kept_list_csv(spring)), newline="")
    for since in ('"old.csv"', "2024-06-01"):
        kept = keeper(f"since = {since}\n{anchor}")
        changes = {name: elos(kept)[name] - elo for name, elo in elos(spring).items()}
        found = {row.name: row.change for row in kept.ratings if not row.is_new}
        assert found == pytest.approx(changes, abs=0.051)
    renamed = keeper(f'since = "old.csv"\n{anchor}\n[aliases]\n"Wasp 4.5" = "Hornet"')
    assert [row.name for row in renamed.ratings if row.is_new] == ["Fish 3"]
    joined = keeper(f'since = "old.csv"\n{anchor}\n[aliases]\n"Fish 1" = "F"\n"Fish 2" = "F"')
    assert [(row.change, row.is_new) for row in joined.ratings if row.name == "F"] == [
        (None, False)
    ]


def test_no_change_is_given_across_groups(keeper):
    keeper.put("c.pgn", event("Apart", ["X", "Y"]))
    (keeper.folder / "old.csv").write_text("Old list\nEngine;Rating\nX;12,5\nOwl;-10,5\n")
    rows = {row.name: row for row in keeper('since = "old.csv"').ratings}
    assert (rows["X"].change, rows["Owl"].change) == (None, rows["Owl"].elo + 10.5)


def test_names_stay_text(keeper):
    keeper.put("a.pgn", event("Odd", [*NAMES[:4], "Owl"]))
    kept = keeper('name = "</title>[/b]"\nfamilies_by_first_word = true')
    assert "'=1+1" in [row["name"] for row in csv.DictReader(kept_list_csv(kept))]
    post = kept_list_post(kept)
    assert post.count("[/code]") == post.count("[code]") == post.count("[/b]") - 1
    (keeper.folder / "old.csv").write_text("".join(kept_list_csv(kept)), newline="")
    assert {round(row.change) for row in keeper('since = "old.csv"').ratings} == {0}


def test_all_mistakes_are_named(keeper):
    text = keeper.refusal(
        'min_game = 3\nfrom = "1/2/2024"\nsince = "no.csv"\naverage = 1\n'
        '[anchors]\nOwl = 1\nWasp.5 = 2\nX = "high"\n[exclude]\nengine = []\n[suggest]\ngames = 3',
        sources='["gone"]',
    )
    for part in (
        '"sources": there is no file or folder "gone"',
        'unknown key "min_game". Did you mean "min_games"?',
        '"from" must be a date with the year first',
        '"since": there is no file "no.csv"',
        '"average" and [anchors]',
        "[anchors]: a name with a dot needs quotes",
        '[anchors]: "X" must be a number',
        '[exclude]: unknown key "engine". Did you mean "engines"?',
        '[suggest]: "games" is 3, but must be even',
    ):
        assert part in text
    assert keeper.refusal('[anchors]\nOwll = 1\n[families]\nA = "Fish *"\nB = "* 3"') == (
        '[anchors]: there are no games of "Owll". Did you mean "Owl"?\n'
        '[families]: "Fish 3" is in "A" and in "B"'
    )


def test_suggestions_link_groups_first_and_then_help_the_least_known(keeper):
    keeper.put("a.pgn", event("Spring", cycles=30))
    assert "Fish 3" in keeper(suggestions=1).suggestions[0].names
    keeper.put("c.pgn", event("Apart", ["X", "Y"]))
    found = keeper(suggestions=9).suggestions
    assert found[0].links
    assert len({name for each in found for name in each.names}) == 2 * len(found) == 6


def test_a_suggestion_gains_what_it_promises(keeper):
    def variance(kept):
        return sum((row.elo_high - row.elo) ** 2 for row in kept.ratings)

    keeper.put("a.pgn", event("Spring", cycles=30))
    before = keeper("[suggest]\ngames = 100", suggestions=1)
    (best,) = before.suggestions
    keeper.put("c.pgn", event("More", sorted(best.names, key=before.names.index), cycles=50))
    assert 1 - variance(keeper()) / variance(before) == pytest.approx(best.gain, rel=0.2)


def test_the_api_takes_a_list_file(keeper):
    kept = keeper("min_games = 33")
    assert api.ratings(keeper.path) == kept
    with pytest.raises(api.BadInputError, match="takes its settings from its file"):
        api.ratings(keeper.path, average=0)


@pytest.mark.slow
def test_a_season_is_rated_and_its_suggestions_are_played(cup):
    names = ["A", "B", "C", "D"]
    engines = [scripted(name, "--stamina", 10 - 2 * at) for at, name in enumerate(names)]
    cup.write(top='format = "round-robin"\nnodes = 1')
    stage = f'[[stages]]\nname = "first"\ncup = "cup.toml"\nentrants = {names}\n'
    cup.put("season.toml", "\n".join([stage, *engines]))
    cup("run", "season.toml")
    stray = cup.put("stray.pgn", event("Stray", names, cycles=1))
    import_games([stray], cup.folder / "season" / "no-stage.cuplog", None, {}, print)
    cup.put("more.pgn", event("More", names, cycles=1))
    cup.put("list.toml", 'sources = ["*.cuplog", "more.pgn"]\n[output]\ncsv = "list.csv"')
    cup.edit("[output]", "[suggest]\ngames = 2\n[output]", "list.toml")
    kept = cup.json("ratings", "list.toml", "--suggest", 2, "--html", "list.html")
    assert kept["games"] == 24
    assert len(cup.get("list.csv").splitlines()) == 5
    cup("check", "list-suggested-1.toml")
    cup("run", "list-suggested-1.toml")
    played = cup.json("bracket", "list-suggested-1.cuplog")["matches"]
    assert {frozenset(each["names"]) for each in played} == {
        frozenset(each["names"]) for each in kept["suggestions"]
    }
    assert cup.json("ratings", "list.toml")["games"] == 28
    assert "an input" in cup("ratings", "list.toml", "--csv", "more.pgn", code=2).stderr


def test_a_list_rates_the_variant_with_most_games_unless_it_states_one(keeper):
    keeper.put("c.pgn", event("Shuffle", cycles=10, tags='[Variant "fischerandom"]\n'))
    keeper.put("copy.pgn", event("Shuffle", cycles=10, tags='[Variant "fischerandom"]\n'))
    kept = keeper.updated()
    assert (kept.variant, kept.games, kept.left_out["of Chess960"]) == ("standard", 128, 120)
    assert keeper('variant = "chess960"').games == 120
    kept = keeper('since = 2024-04-01\n[exclude]\nengines = ["Fish 3"]')
    assert (kept.variant, kept.games, kept.left_out["of standard chess"]) == ("chess960", 120, 128)
    assert [row.change for row in kept.ratings] == [0] * 4
    assert "The variant is Chess960." in kept_list_post(kept)


def test_files_without_a_list_are_rated_in_the_variant_with_most_games(keeper):
    shuffled = keeper.put("c.pgn", event("Shuffle", cycles=5, tags='[Variant "Chess960"]\n'))
    spring, autumn = (shuffled.with_name(name) for name in ("a.pgn", "b.pgn"))
    rated = api.ratings([spring, autumn, shuffled])
    assert (rated.games, rated.left_out) == (128, {"of Chess960": 60})
    assert rated.ratings == api.ratings([spring, autumn]).ratings
    rated = api.ratings([spring, shuffled])
    assert (rated.games, rated.left_out) == (60, {"of standard chess": 48})
    assert rated.ratings == api.ratings(shuffled).ratings


def test_time_controls_are_counted_or_chosen_and_odds_are_left_out(keeper):
    keeper.put("c.pgn", event("Blitz", cycles=1, tags='[TimeControl "90+1.0"]\n'))
    keeper.put("d.pgn", event("Long", cycles=2, tags='[TimeControl "40/7200:3600"]\n'))
    odds = '[WhiteTimeControl "90+1"]\n[BlackTimeControl "9+0.1"]\n'
    keeper.put("e.pgn", event("Odds", cycles=3, tags=odds))
    kept = keeper.updated()
    assert kept.time_controls == {"unknown": 128, "40/7200:3600": 24, "90+1": 12}
    assert kept.left_out == {"at odds of time, nodes or depth": 36}
    assert "128 at unknown; 24 at 40/7200:3600; 12 at 90+1." in kept_list_post(kept)
    assert keeper("odds = true").games == 200
    assert keeper('[exclude]\nengines = ["Owl"]').time_controls["90+1"] == 6
    kept = keeper('time_controls = ["1:30+1", "40/7200:3600", "5+5"]')
    assert (kept.games, kept.left_out["at an unknown time control"]) == (36, 128)
    assert ['no game has "5+5"' in each for each in keeper.warnings] == [True]


def test_a_gauntlet_begins_near_the_guess_and_follows_the_games(keeper):
    ladder = [f"Step {number}" for number in range(24)]
    for at in range(22):
        keeper.put(f"{at}.pgn", event(f"Rung {at}", ladder[at : at + 3], cycles=8))

    def opponents(*newcomer):
        rules = '[suggest]\nopponents = 3\n[exclude]\nevents = ["Spring", "Autumn"]'
        kept = keeper(rules, newcomer=Newcomer(*newcomer))
        return kept, [ladder.index(each.name) for each in kept.gauntlet.opponents]

    kept, chosen = opponents("Step 24")
    top = max(elos(kept).values())
    assert (kept.gauntlet.elo, len(chosen)) == (pytest.approx(top, abs=1), 3)
    assert max(chosen) < 10
    assert min(opponents("New", -top)[1]) > 13
    # It loses every game, so it has no finite rating, and yet the next gauntlet is weaker.
    losses = (
        f'[Round "{n}"]\n[White "{ladder[4]}"]\n[Black "New"]\n[Result "1-0"]\n\n1. e4 1-0\n\n'
        for n in range(40)
    )
    keeper.put("lost.pgn", "".join(losses))
    kept, later = opponents("new", top)
    assert (kept.gauntlet.name, kept.gauntlet.played) == ("New", 40)
    assert min(later) > max(chosen)


@pytest.mark.slow
def test_a_newcomers_gauntlet_is_played_under_the_lists_conditions(cup):
    engines = [scripted(name, "--stamina", 6) for name in "ABC"]
    rules = '[[rounds]]\ngames = 2\nopenings = "random"\n[adjudication]\nmax_moves = 5'
    cup.put("old.toml", "\n".join(['format = "round-robin"\nnodes = 7', rules, *engines]))
    cup("run", "old.toml")
    cup.put("list.toml", 'sources = ["old.cuplog"]\n[suggest]\ngames = 2\nopponents = 2')
    said = cup("ratings", "list.toml", "--gauntlet", "D").stderr
    assert 'Fill in the commands of D. For its games to count, add "*.cuplog"' in said
    cup.edit("old.cuplog", "*.cuplog", "list.toml")
    assert "to count" not in cup("ratings", "list.toml", "--gauntlet", "A").stderr
    written = tomllib.loads(cup.get("list-gauntlet-2.toml"))
    assert (written["nodes"], written["engines"][0]["name"]) == (7, "A")
    cup("run", "list-gauntlet-2.toml")
    later = cup.json("ratings", "list.toml", "--gauntlet", "A")
    assert (later["time_controls"], later["gauntlet"]["played"]) == ({"7 nodes": 10}, 8)
