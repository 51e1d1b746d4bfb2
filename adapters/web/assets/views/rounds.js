// A cup's whole bracket, or every round's pairings; and one round with its story.

import { hasRounds, meetings } from "../data/meetings.js";
import { isSeeded, nameOf, playerNamed } from "../data/players.js";
import { data, matchesAt, moment } from "../data/store.js";
import { trees } from "../data/trees.js";
import { h } from "../kit/dom.js";
import { paged } from "../kit/pages.js";
import { choose, href, param } from "../kit/router.js";
import { empty, panel, select } from "../kit/widgets.js";
import { bracket } from "../parts/bracket.js";
import { fixtures, ODDS_HINT } from "../parts/fixtures.js";
import { placeOf } from "../parts/headline.js";
import { news, stories, storyPanel } from "../parts/story.js";

// Beyond so many matches, it shows a part at a time.
const MOST = 400;

/** @type {View} */
export const roundsView = {
  path: "rounds",
  title: ([round]) => (round ? `Round ${round}` : data.kind === "cup" ? "Bracket" : "Rounds"),
  fits: hasRounds,
  hasPreview: true,
  draw([round]) {
    if (round && !/^\d+$/.test(round)) return empty("There is no such round.");
    if (round) return oneRound(Number(round));
    if (!meetings().length)
      return panel({ id: "rounds", title: "Rounds" }, empty("No round has been paired yet."));
    return data.kind === "cup" ? wholeBracket() : allRounds();
  },
};

function followed() {
  const player = Number(param("follow")) - 1;
  return player in data.players ? player : null;
}

function followPicker() {
  const names = data.players.map(
    (each, at) => /** @type {[string, string]} */ ([`${at + 1}`, each.name]),
  );
  return select(
    "Follow",
    [["", "Follow someone…"], ...names],
    followed() === null ? "" : (param("follow") ?? ""),
    (follow) => choose({ follow, page: null }),
  );
}

/** @param {Data.Standing} row */
const wayOf = (row) =>
  isSeeded() ? `Seed ${row.seed} → ${placeOf(row).toLowerCase()}` : placeOf(row);

function wholeBracket() {
  const [matches, { standings }] = [matchesAt(), moment()];
  const row = standings.find((each) => playerNamed(each.name) === followed());
  const all = trees();
  const shown = all.filter(
    (tree) =>
      matches.length <= MOST ||
      tree.isMain ||
      tree.nodes.some((node) => row && node.match?.names.includes(row.name)),
  );
  const hint = [
    matches.some((match) => match.scores.tiebreak || match.scores.penalty) &&
      "TB is the tiebreak, and PEN the penalty pairs.",
    shown.length < all.length && "Follow an engine for its matches for the lower places.",
  ];
  const tools = [row && h("strong", { id: "way" }, wayOf(row)), followPicker()];
  const told = stories().flatMap((story) =>
    story.round && news(story) ? [roundCard(story.round, news(story))] : [],
  );
  return [
    panel(
      { id: "bracket", title: "Bracket", hint: hint.filter(Boolean).join(" "), tools },
      bracket(shown, row?.name ?? null),
    ),
    h("div.rounds", null, told),
  ];
}

/** @type {(round: number, ...body: Child[]) => Tag} */
const roundCard = (round, ...body) =>
  panel(
    { id: `round-${round}`, title: h("a", { href: href(`rounds/${round}`) }, `Round ${round}`) },
    body,
  );

function allRounds() {
  const player = followed();
  const own = meetings().filter((each) => player === null || each.players.includes(player));
  const { slice, links } = paged("page", own.length, MOST);
  const told = new Map(stories().map((story) => [story.round, player === null && news(story)]));
  const title = player === null ? "Every round" : `The rounds of ${nameOf(player)}`;
  return [
    panel(
      {
        id: "rounds",
        title,
        hint: own.some((each) => each.odds) && ODDS_HINT,
        tools: followPicker(),
      },
      links,
    ),
    h(
      "div.rounds",
      null,
      [...Map.groupBy(own.slice(...slice), (each) => each.round)].map(([round, list]) =>
        roundCard(round, fixtures(list), told.get(round)),
      ),
    ),
  ];
}

/** @param {number} round */
function oneRound(round) {
  const all = meetings();
  const own = all.filter((each) => each.round === round);
  const { slice, links } = paged("page", own.length, MOST);
  const tools = [round - 1, round + 1]
    .filter((other) => all.some((each) => each.round === other))
    .map((other) =>
      h(
        "a.button",
        { href: href(`rounds/${other}`) },
        other < round ? `‹ Round ${other}` : `Round ${other} ›`,
      ),
    );
  return [
    panel(
      {
        id: "round",
        title: `Round ${round}`,
        hint: own.some((each) => each.odds) && ODDS_HINT,
        tools,
        half: true,
      },
      own.length ? fixtures(own.slice(...slice)) : empty("This round has not been paired."),
      links,
    ),
    storyPanel(stories().findLast((story) => story.round === round)),
  ];
}
