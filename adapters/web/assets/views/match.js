// One match: who won it and how, and its games in their pairs.

import { inPlay } from "../boards/in_play.js";
import { matchOdds } from "../data/forecast.js";
import { games } from "../data/games.js";
import { howWon, isOver, labelOf, matchOfGame, noteOn, stakeOf } from "../data/meetings.js";
import { colourFor, isSeeded } from "../data/players.js";
import { data, isLatest, matchesAt } from "../data/store.js";
import { h } from "../kit/dom.js";
import { capital, points, uncertain } from "../kit/format.js";
import { paged } from "../kit/pages.js";
import { href } from "../kit/router.js";
import { empty, facts, panel } from "../kit/widgets.js";
import { eloFacts, scoreboard } from "../parts/duel.js";
import { gameLink } from "../parts/games.js";
import { headline } from "../parts/headline.js";

/** @import { Game } from "../data/games.js" */

/** @type {Record<string, string>} */
const STAGES = { "": "Pair", t: "Tiebreak", p: "Penalty pair" };

/** @param {string} label */
const find = (label) =>
  matchesAt().find((match) => labelOf(match) === label && match.names[1] !== null);

/** @type {View} */
export const matchView = {
  path: "match",
  under: "rounds",
  title: ([label]) => find(label)?.names.join(" v ") ?? "Match",
  fits: () => data.moments.some((each) => each.matches.length),
  hasPreview: true,
  draw([label]) {
    const match = find(label);
    if (!match)
      return panel(
        { id: "match", title: "Match" },
        empty("There is no such match at this moment."),
      );
    const names = match.names.map(String);
    /** @param {string} stage */
    const score = (stage) => match.scores[stage]?.map(points).join("–");
    const figures = [
      ["Tiebreak", score("tiebreak")],
      ["Penalties", score("penalty")],
      ...(match.games.main > 2 ? eloFacts(match) : []),
    ];
    return [
      headline(answerOf(match), scoreboard(names, match.scores.main ?? [0, 0])),
      boardsOf(match).map(({ label, names }) =>
        h(
          "p",
          { key: label },
          h("a.button", { href: href(`live/${label}`) }, `Watch ${names.join(" – ")}`),
        ),
      ),
      figures.some(([, value]) => value) &&
        panel(
          { id: "figures", title: names.join(" against ") },
          facts(/** @type {[string, Child][]} */ (figures)),
        ),
      panel({ id: "match-games", title: "Games" }, pairList(match)),
    ];
  },
};

/** @param {Data.MatchResult} match */
const boardsOf = (match) =>
  (isLatest() ? inPlay() : []).filter(
    (game) => !game.ended && game.label.startsWith(`${labelOf(match)}.`),
  );

/** @param {Data.MatchResult} match */
function answerOf(match) {
  const part = match.part && capital(match.part === "final" ? "final" : `${match.part} bracket`);
  const label = [`Round ${match.round}`, part, capital(stakeOf(match)), noteOn(match)]
    .filter(Boolean)
    .join(" · ");
  if (match.winner) {
    return {
      label,
      title: `${match.winner} wins${howWon(match)}`,
      colour: colourFor(match.winner),
    };
  }
  const [own, other] = match.scores.main ?? [0, 0];
  const leader = own === other ? null : match.names[Number(other > own)];
  if (isOver(match)) return { label, title: leader ? `${leader} wins` : "Drawn" };
  const odds = matchOdds(match);
  const hasBegun = match.state === "in play" || boardsOf(match).length > 0;
  const level = match.games.main ? "Level so far" : hasBegun ? "In play" : "To be played";
  return {
    label,
    title: leader ? `${leader} leads` : level,
    detail:
      odds &&
      `Odds of winning: ${odds.names.map((name, at) => `${name} ${uncertain(odds.probs[at])}`).join(", ")}`,
    colour: leader ? colourFor(leader) : undefined,
  };
}

/** @param {Data.MatchResult} match */
function pairList(match) {
  if (data.is_preview) return empty("Its games are still being read.");
  const own = games().filter((game) => matchOfGame(game) === labelOf(match));
  // Games from a list have labels of their own.
  const isPaired = !match.white && isSeeded();
  /** @param {Game} game */
  const partsOf = (game) => game.label.match(/\.([tp]?)(\d+)$/)?.slice(1) ?? ["", "0"];
  /** @param {Game} game */
  const order = (game) =>
    Object.keys(STAGES).indexOf(partsOf(game)[0]) * 1e9 + Number(partsOf(game)[1]);
  const groups = [
    ...(isPaired
      ? Map.groupBy(
          own.toSorted((a, b) => order(a) - order(b)),
          (game) => `${STAGES[partsOf(game)[0]]} ${Math.ceil(Number(partsOf(game)[1]) / 2)}`,
        )
      : Map.groupBy(own, (_, at) => `Game ${at + 1}`)),
  ];
  if (!groups.length)
    return empty(
      match.games.main ? "Its games are not listed on this page." : "No game has ended yet.",
    );
  const { slice, links } = paged("page", groups.length, 100);
  return [
    h(
      "ol.pair-list",
      null,
      groups
        .slice(...slice)
        .map(([name, pair]) =>
          h(
            "li",
            { key: name },
            h("span", null, h("strong", null, name), h("span.hint", null, pair[0].opening)),
            pair.map(gameLink),
          ),
        ),
    ),
    links,
  ];
}
