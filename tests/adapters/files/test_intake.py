import gzip

import pytest

from cuplog.adapters.files.pgn.examiner import Examiner
from cuplog.adapters.files.pgn.intake import Intake
from cuplog.adapters.files.pgn.moves import replayed
from cuplog.adapters.files.pgn.reader import read_games
from cuplog.adapters.files.pgn.writer import recorded_pgn
from cuplog.adapters.jobs.importing.import_games import correct_game, import_games
from cuplog.adapters.jobs.rating.compare import elo_of_file
from cuplog.adapters.jobs.rating.rate import rate_files, read_aliases
from cuplog.adapters.jobs.reading.audit import audit
from cuplog.adapters.jobs.reading.read import standings_in
from cuplog.adapters.logs.log import open_log
from cuplog.domain.errors import BadInputError
from cuplog.eventstore.codec import topic_of

MOVES = "1. e4 e5 2. Nf3 Nc6"


def game(white="A", black="B", result="1-0", moves=MOVES, **tags):
    tags = {"White": white, "Black": black, "Result": result} | tags
    return "".join(f'[{k} "{v}"]\n' for k, v in tags.items()) + f"\n{moves} {result}\n\n"


@pytest.fixture
def saved(tmp_path):
    def save(*games, name="games.pgn", encoding="utf-8"):
        (tmp_path / name).write_text("".join(games), encoding)
        return tmp_path / name

    return save


def read(*paths):
    intake = Intake()
    return intake.read(paths), {each.kind: each.count for each in intake.findings.listed()}


def points_in(log):
    with open_log(log) as opened:
        return {row.name: row.points for row in standings_in(opened).rows}


SCORES = {
    (2, 0, True): ["1-0", "1:0", "1 - 0", "1\u20130", "1.0-0.0"],
    (1, 1, True): ["1/2", "½-½", "½:½", "0.5-0.5", "0,5:0,5", ".5-.5", "=-=", "1/2:1/2"],
    (2, 0, False): [
        "+:-",
        "+/-",
        "+--",
        "+-",
        "+ - -",
        "1-0 ff",
        "1-0FF",
        "1F-0F",
        "1-0 (forfeit)",
    ],
    (0, 2, False): ["-:+", "-/+", "--+", "0F-1F", "0-1 ff"],
    (0, 0, False): ["0-0", "-:-", "-/-", "0F-0F", "0:0"],
    (1, 0, False): ["1/2-0", "½-0", "0.5-0"],
    (0, 1, False): ["0-1/2", "0-½"],
}


@pytest.mark.parametrize(("text", "right"), [(t, s) for s, texts in SCORES.items() for t in texts])
def test_results_in_every_spelling(saved, text, right):
    games, kinds = read(saved(game(result=text, moves="", Round=1), game(result=text, Round=2)))
    bare, with_moves = (each.score for each in games)
    assert (*bare.half_points, bare.played) == right
    assert (with_moves.half_points, with_moves.is_rated) == (right[:2], right[2])
    assert list(games[1].pgn.sans()) == ["e4", "e5", "Nf3", "Nc6"]
    assert not any("despite" in kind for kind in kinds)


@pytest.mark.parametrize(
    ("tags", "moves", "played"),
    [
        ({"Termination": "Unplayed"}, "", False),
        ({"Termination": "Abandoned"}, "1. e4", False),
        ({"Termination": "abandoned", "GameEndTime": "2025"}, "", True),
        ({"Termination": "time forfeit"}, "", True),
        ({}, "{White wins by default}", False),
    ],
)
def test_a_tag_or_a_comment_tells_a_forfeit(saved, tags, moves, played):
    assert read(saved(game(moves=moves, **tags)))[0][0].score.played is played


@pytest.mark.parametrize("nobody", ["BYE", "bye", "spielfrei", "", "-", "(Bye)", "Half-point bye"])
def test_a_bye_is_no_player(saved, nobody):
    games, _ = read(saved(game("A", nobody, "1/2-1/2", ""), game(nobody, "B", "0-1", "")))
    assert [(each.white, each.black, str(each.score)) for each in games] == [
        ("A", "", "1/2-0"),
        ("", "B", "0-1"),
    ]


@pytest.mark.parametrize(
    ("moves", "tags", "sans"),
    [
        ("1. e4 -- 2. d4", {}, ["e4"]),
        ("1. e4 e5 2. Ke4", {}, ["e4", "e5"]),
        ("1. e4 e5 (1... c5", {}, ["e4", "e5"]),
        ("1. e4", {"FEN": "8/8/8/8/8/8/8/8 w - -"}, []),
        ("1. O-O", {"FEN": "nbbrqkrn/8/8/8/8/8/PPPPPPPP/NBBRQKRN w KQ - 0 1"}, ["O-O"]),
    ],
)
def test_a_result_outlives_its_move_text(saved, moves, tags, sans):
    (found,), kinds = read(saved(game(moves=moves, **tags)))
    assert (str(found.score), list(found.pgn.sans()), len(kinds)) == ("1-0", sans, 1)


@pytest.mark.parametrize("end", [" 1-0", " 1-0\ufeff", "", " {cut in a comm"])
def test_a_file_may_be_joined_to_one_without_a_last_line_end(saved, end):
    text = f'[Event "E"]\n{game()}'
    games, _ = read(saved(text.removesuffix(" 1-0\n\n"), end, text.replace('"E"', '"F"')))
    assert [(each.tags["Event"], len(list(each.pgn.sans()))) for each in games] == [
        ("E", 4),
        ("F", 4),
    ]


def test_figurines_and_long_dashes_are_moves(saved):
    intake = Intake()
    (found,) = intake.read([saved(game(moves="1. e4 e5 2. ♘f3 ♞c6 3. ♗c4 a6 4. O\u2013O"))])
    assert (replayed(found.pgn).moves[-1], intake.findings.listed()) == ("e1g1", [])


def test_games_of_tags_alone_are_told_apart(saved):
    text = '[White "A"]\n[Black "B"]\n[Result "1-0"]\n[White "B"]\n[Black "A"]\n[Result "1-0"]\n'
    assert [each.white for each in read(saved(text))[0]] == ["A", "B"]


@pytest.mark.parametrize(
    ("one", "other", "ids", "players"),
    [
        ("B\xeata", "Be\u0302ta", (0, 0), 1),
        ("Carlsen, Magnus", "GM Magnus Carlsen", (0, 0), 1),
        ("Ømega", "Omega", (7, 7), 1),
        ("Li, Wei", "Li, Wei", (7, 8), 2),
        ("Li, Wei", "Wei, Li", (0, 0), 2),
        ("Alpha (dev)", "Alpha (base)", (0, 0), 2),
        ("Alpha+", "Alpha", (0, 0), 2),
        ("Net 1.2", "Net 2.1", (0, 0), 2),
    ],
)
def test_who_is_who(saved, one, other, ids, players):
    games, _ = read(saved(game(one, WhiteFideId=ids[0]), game(other, WhiteFideId=ids[1])))
    assert len({each.white for each in games}) == players


def test_two_who_met_are_two(saved):
    assert [(g.white, g.black) for g in read(saved(game("Dev", "dev")))[0]] == [("Dev", "dev")]


def test_a_guessed_code_page_is_said_once(saved):
    games, kinds = read(saved(game("Карпов, Анатолий", moves="") * 5, encoding="cp1251"))
    assert games[0].white == "Карпов, Анатолий"
    assert kinds == {"read as cp1251; --encoding names another": 5}


@pytest.mark.parametrize(
    ("one", "other", "kept", "is_said"),
    [
        ({"Event": "E", "Round": 1}, {"Event": "E", "Round": 1}, 1, True),
        ({"GameURL": "u", "Event": "E"}, {"GameURL": "u", "Event": "F"}, 1, True),
        ({"GameStartTime": "t"}, {"GameStartTime": "t"}, 1, True),
        ({"Event": "E", "Round": 1}, {"Event": "E", "Round": 2}, 2, False),
        ({"GameStartTime": "t"}, {"GameStartTime": "u"}, 2, False),
        ({}, {}, 2, True),
    ],
)
def test_two_games_are_one_only_with_one_identity(saved, tmp_path, one, other, kept, is_said):
    relaid = "1.e4 {good} e5 2.Ng1-f3 (2. f4) Nc6"
    files = saved(game(**one), name="a.pgn"), saved(game(moves=relaid, **other), name="b.pgn")
    games, kinds = read(*files)
    assert (len(games), bool(kinds)) == (kept, is_said)
    assert import_games(files, tmp_path / "a.cuplog", None, {}, print).added == kept


def test_a_round_may_hold_one_game_twice(saved):
    games, kinds = read(saved(game(Event="E", Round=1) * 2))
    assert (len(games), kinds) == (2, {"perhaps the same game twice": 1})


def test_unplayed_games_survive_import_correction_and_export(saved, tmp_path):
    rows = [("A", "B", "1/2"), ("A", "C", "+:-"), ("B", "C", "½-0"), ("C", "A", "0-0")]
    rows += [("C", "BYE", "1-0"), ("bye", "B", "½-½"), ("A", "", "0-0")]
    pgn = saved(*(game(*row, "", Event="E", Round=at) for at, row in enumerate(rows, 1)))
    log, again = tmp_path / "a.cuplog", tmp_path / "b.cuplog"
    import_games([pgn], log, None, {}, print)
    assert points_in(log) == {"A": 1.5, "B": 1.5, "C": 1}
    assert rate_files([log, pgn], print).games == rate_files([log], print).games == 1
    correct_game(log, 4, "1-0ff", "on appeal")
    with open_log(log) as opened:
        games = list(opened.recorded.games)
        assert audit(opened, is_whole=True).ok
        export = saved(*(recorded_pgn(each, None) for each in games), name="export.pgn")
    assert "".join(topic_of(each.fact)[-1] for each in games) == "1122222"
    import_games([export], again, None, {}, print)
    assert points_in(again) == points_in(log) == {"A": 1.5, "B": 1.5, "C": 2}
    assert elo_of_file(export, print, between=("A", "B")).games == 1


def test_anchors_and_alias_files_add_up(saved):
    pgn = saved(*(game(*pair, "1/2-1/2") for pair in ("AB", "BC")))
    rated = rate_files([pgn], print, anchors=[("A", 2000), ("C", 2100)], white_advantage=0)
    assert {each.name: round(each.elo) for each in rated.ratings} == {
        "A": 2000,
        "B": 2050,
        "C": 2100,
    }
    tables = [saved("a,b\n", name="1.csv"), saved("b,c\n", name="2.csv")]
    assert read_aliases([], tables) == {"a": "c", "b": "c"}


def test_many_bad_games_make_one_warning(saved):
    warnings = []
    rated = rate_files([saved(game(), '[Event "?"]\n\n*\n\n' * 500)], warnings.append)
    assert (len(warnings), rated.left_out) == (1, {"unfinished": 500})
    assert len(rated.findings[0].examples) == 3


def test_costly_input_is_refused(saved, tmp_path):
    with pytest.raises(BadInputError, match=r"game 1 .* longer than the limit of 200"):
        read(saved(game("x" * 900_000)))
    assert read(saved("1. e4 (\n", "1. e4 e5\n" * 8000))[1] == {"without two names": 1}
    (packed := tmp_path / "blank.pgn.gz").write_bytes(gzip.compress((b" " * 999 + b"\n") * 2000))
    with pytest.raises(BadInputError, match="blank for more than"):
        read(packed)


def test_a_log_beside_its_export_is_rated_once(sample):
    export = sample.put("export.pgn", sample("export", sample.log, "--pgn", "-").stdout)
    alone, both = (
        rate_files([sample.log, *more], print) for more in ([], [sample.folder / export])
    )
    assert both.games == alone.games > 0
    assert [each.kind for each in both.findings] == ["the same game again"]


@pytest.mark.parametrize(("plies", "is_told"), [(78, True), (4, False)])
@pytest.mark.parametrize("size_bytes", [0, 10**9])
def test_moves_that_break_off_before_their_ply_count_are_told(saved, plies, is_told, size_bytes):
    torn = game(PlyCount=plies).removesuffix("1-0\n\n") + "3"
    path, examiner = saved(torn, '[Event "Next"]\n', game("C", "D")), Examiner()
    examiner.expect(size_bytes)
    kept, remarks = examiner.examine(next(read_games(path)), path)
    assert str(kept.score) == "1-0"
    assert [each.detail for each in remarks] == ["they end after 4 plies of 78"] * is_told
