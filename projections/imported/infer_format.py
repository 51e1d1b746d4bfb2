"""The account that a list of games makes, in the format that is stated or that they prove."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice

from attrs import evolve

from cuplog.domain.errors import BadInputError
from cuplog.domain.input_limits import (
    MAX_ENTRANTS,
    MAX_HUMAN_GAMES,
    MAX_HUMAN_PLAYERS,
    MAX_LISTED_GAMES,
)
from cuplog.domain.rules.entrants import Entrant
from cuplog.domain.rules.human_event import HumanEvent
from cuplog.domain.rules.scoring import USUAL_SCORING
from cuplog.domain.rules.stated_rules import (
    NO_RULES,
    SCORING_TAG,
    EventFormat,
    StatedRules,
    tagged_rules,
)
from cuplog.domain.rules.tiebreak import Playoff, Tiebreak
from cuplog.projections.findings import Action, Findings
from cuplog.projections.imported.engine_tags import sign_of_engines
from cuplog.projections.imported.event_kind import EventShape, Kind, Listing, shape_of
from cuplog.projections.imported.infer_knockout import knockout_of
from cuplog.projections.imported.infer_round_robin import (
    completed,
    event_of,
    listings_of,
    note_playoffs,
    note_unrated,
    round_robin_of,
)
from cuplog.projections.imported.infer_swiss import swiss_of, with_latecomers
from cuplog.projections.imported.infer_teams import TEAM_EVENT, individuals_of, shows_team_matches
from cuplog.projections.imported.mini_matches import matches_in
from cuplog.projections.imported.recorded import Recorded, meetings_of
from cuplog.projections.imported.score_sheet import REQUESTED_BYE, START_RANK
from cuplog.projections.imported.stated_format import UNSTATED, PlayerKind, StatedFormat
from cuplog.projections.results.account import Account
from cuplog.projections.results.bracket import Bracket
from cuplog.projections.results.recorded_game import is_main

_OPTIONS = "Say which with --round-robin CYCLES, --swiss ROUNDS or --knockout"
_KINDS = {
    EventFormat.SWISS: Kind.SWISS,
    EventFormat.ROUND_ROBIN: Kind.ROUND_ROBIN,
    EventFormat.KNOCKOUT: Kind.KNOCKOUT,
}
# The winners' games of a round 2 may be all that has finished of it, in any format.
_ROUNDS_THAT_PROVE_A_KNOCKOUT = 3


class UntoldFormatError(BadInputError):
    def __init__(self, kind: Kind) -> None:
        self.cause = {
            Kind.SWISS: "its games make a Swiss, but do not say of how many rounds. Give --swiss "
            "ROUNDS; or else --round-robin CYCLES or --knockout",
            Kind.KNOCKOUT: f"it may be a knockout, or the start of another event. {_OPTIONS}",
            Kind.ROUND_ROBIN: f"it may be a round robin in progress, or a Swiss. {_OPTIONS}",
        }.get(kind, f"its games do not show its format. {_OPTIONS}")
        super().__init__(self.cause)


def account_of_games(
    name: str,
    listings: Sequence[Listing],
    stated: StatedFormat,
    findings: Findings,
    *,
    schedule: HumanEvent | None = None,
    logged: Sequence[Entrant] = (),
) -> Account:
    """Return the account of a list of games, which may have tiebreak games.

    Raises UntoldFormatError rather than guess the format.

    `logged` are a log's entrants, in the order of their seeds.
    """
    main = [each for each in listings if is_main(each.tags)]
    if not any(each.black for each in main):
        raise BadInputError("it has no games")
    rules = _rules_of(stated, main, findings)
    stated = evolve(stated, tiebreak=rules.tiebreak, rules=rules)
    limits = MAX_ENTRANTS, MAX_LISTED_GAMES
    if rules.is_team_event or shows_team_matches(main):
        event = event_of(name, main, EventShape(Kind.UNKNOWN, False), findings, schedule, limits)
        event = _as_stated(event, Kind.UNKNOWN, stated, main, findings)
        account = _account(event, individuals_of(event, rules, logged), findings)
        return evolve(account, no_forecast=BadInputError(TEAM_EVENT))
    cycles = rules.cycles if rules.format is EventFormat.ROUND_ROBIN else None
    shape = shape_of(main, rules.rounds, cycles)
    kind = _KINDS[rules.format] if rules.format else proven_kind(shape, main)
    _refuse_other_options(stated, kind)
    if kind not in (Kind.SWISS, Kind.KNOCKOUT):
        event = completed(event_of(name, main, shape, findings, schedule), shape, findings)
        event = _as_stated(event, kind, stated, listings, findings)
        bracket = round_robin_of(event, logged, rules.scoring or USUAL_SCORING)
        bracket.playoff_games = len(shape.playoffs)
        if bracket.finished and not (cycles or shape.rounds or schedule):
            bracket.assumed_cycles = shape.cycles
        return _account(event, bracket, findings)
    if kind is Kind.SWISS:
        note_playoffs(main, shape, findings)
        listings = [each for at, each in enumerate(main) if at not in shape.playoffs]
    event = event_of(name, listings, EventShape(kind, False), findings, schedule, limits)
    event = _as_stated(event, kind, stated, listings, findings)
    if kind is Kind.KNOCKOUT:
        return _account(event, knockout_of(event, listings, stated, findings), findings)
    event, logged = with_latecomers(event, logged, rules)
    bracket = swiss_of(event, listings, stated, findings, logged)
    bracket.playoff_games = len(shape.playoffs)
    account = _account(event, bracket, findings)
    return (
        account if account.status.rounds else evolve(account, no_forecast=UntoldFormatError(kind))
    )


def account_of_schedule(event: HumanEvent, stated: StatedFormat) -> Account:
    """Return a tournament file's account.

    Its games are taken as they stand, unless they are plainly a part of an event.
    """
    findings = Findings()
    shape = shape_of(listings := listings_of(event))
    is_stated = stated != UNSTATED or stated.rules != NO_RULES
    is_large = len(event.players) > MAX_HUMAN_PLAYERS or len(event.fixtures) > MAX_HUMAN_GAMES
    if is_stated or is_large or shape.kind in (Kind.SWISS, Kind.KNOCKOUT) or shape.may_be_a_start:
        return account_of_games(event.name, listings, stated, findings, schedule=event)
    note_unrated(event.players, findings)
    event = _as_stated(completed(event, shape, findings), Kind.ROUND_ROBIN, stated, (), findings)
    return _account(event, round_robin_of(event, ()), findings)


def account_of_recorded(recorded: Recorded, stated: StatedFormat) -> Account:
    """Return a recorded event's account. Games of no shown or stated format still make a table."""
    definition, stated = recorded.definition, evolve(stated, rules=recorded.rules)
    try:
        return account_of_games(
            definition.name,
            recorded.all_listings(MAX_LISTED_GAMES),
            stated,
            Findings(),
            schedule=recorded.schedule,
            logged=list(map(definition.entrant, definition.by_seed)),
        )
    except BadInputError as error:
        if stated != UNSTATED:
            raise
        rules = stated.own_rules.over(stated.rules)
        cause = BadInputError(TEAM_EVENT) if rules.is_team_event else error
        tags = (dict(game.fact.tags) for game in islice(recorded.games, MAX_LISTED_GAMES))
        is_of_engines = sign_of_engines(tags) is not None
        return Account(meetings_of(recorded, rules), is_of_engines=is_of_engines, no_forecast=cause)


def _rules_of(stated: StatedFormat, main: Sequence[Listing], findings: Findings) -> StatedRules:
    """Return the event's rules: from the user's options, else the log or the file, else
    the tags.
    """
    tags = main[0].tags
    rules = stated.own_rules.over(stated.rules).over(tagged_rules(tags))
    if tags.get(SCORING_TAG) and not rules.scoring:
        kind = f"{SCORING_TAG} is not like 3-1-0, so the usual points count"
        findings.note(Action.DROPPED, kind, tags[SCORING_TAG][:80], "tag")
    return rules


def _account(event: HumanEvent, bracket: Bracket, findings: Findings) -> Account:
    return Account(bracket, event.players, event.is_of_engines, event.known_year, findings.listed())


def _refuse_other_options(stated: StatedFormat, kind: Kind) -> None:
    for option, is_given, its_kind in (
        ("--system", stated.system, Kind.SWISS),
        ("--match-games", stated.match_games, Kind.KNOCKOUT),
        ("--bracket", stated.bracket, Kind.KNOCKOUT),
    ):
        if is_given and kind is not its_kind:
            raise BadInputError(f"{option} is for a {its_kind}, and this is a {kind}")


def _as_stated(
    event: HumanEvent,
    kind: Kind,
    stated: StatedFormat,
    listings: Sequence[Listing],
    findings: Findings,
) -> HumanEvent:
    """Settle who plays and how ties are broken. The tags fill in what the user has left unsaid."""
    is_of_engines = stated.players is PlayerKind.ENGINES
    if not stated.players and (sign := sign_of_engines(each.tags for each in listings)):
        findings.note(
            Action.GUESSED, "between engines; --players people says otherwise", sign, "event"
        )
        is_of_engines = True
    tiebreak = stated.tiebreak or event.tiebreak
    if kind is Kind.KNOCKOUT and tiebreak != Tiebreak():
        findings.note(Action.DROPPED, "a knockout has no table", str(tiebreak), "tiebreak")
        tiebreak = Tiebreak()
    elif kind is Kind.SWISS and tiebreak.playoff is not Playoff.SHARED:
        findings.note(Action.DROPPED, "a Swiss is forecast without", tiebreak.playoff, "playoff")
    return evolve(event, is_of_engines=is_of_engines).with_tiebreak(tiebreak)


def proven_kind(shape: EventShape, listings: Sequence[Listing]) -> Kind:
    kind, is_proven = shape.kind, not shape.is_a_guess
    if kind is Kind.UNKNOWN and _is_a_swiss_report(shape, listings):
        return Kind.SWISS
    # In other formats, nobody gets points for asking to miss a round.
    has_requested_bye = any(each.tags.get("Termination") == REQUESTED_BYE for each in listings)
    is_complete = shape.is_all_play_all and shape.is_over
    if kind is Kind.SWISS or (has_requested_bye and not is_complete):
        return Kind.SWISS
    if kind is Kind.KNOCKOUT and not is_proven:
        is_proven = len(matches_in(listings)) >= _ROUNDS_THAT_PROVE_A_KNOCKOUT
    if kind is Kind.UNKNOWN or not is_proven:
        raise UntoldFormatError(kind)
    return kind


def _is_a_swiss_report(shape: EventShape, listings: Sequence[Listing]) -> bool:
    """Return whether it is a FIDE report too short for a round robin, and no knockout either."""
    size = len({name for each in listings for name in each.pair})
    if f"White{START_RANK}" not in listings[0].tags or not shape.may_be_a_start:
        return False
    is_too_long = (size - 1).bit_length() < shape.rounds
    # A knockout's field shrinks, and a round robin's byes give no points, so they are not listed.
    sizes = Counter(each.round for each in listings if each.black)
    goes_on_whole = len(sizes) > 1 and 3 * sizes[max(filter(None, sizes), default=1)] > 2 * sizes[1]
    if shape.rounds:
        return shape.rounds < size - 1 and (is_too_long or goes_on_whole)
    return goes_on_whole and any(not each.black for each in listings)


def event_of_recorded(recorded: Recorded, findings: Findings) -> HumanEvent:
    """Return the listed games with their results, whatever kind of event they make."""
    listings, limits = recorded.listings, (MAX_ENTRANTS, MAX_LISTED_GAMES)
    shape = EventShape(Kind.UNKNOWN, False) if recorded.rules.is_team_event else shape_of(listings)
    return event_of(recorded.definition.name, listings, shape, findings, recorded.schedule, limits)
