// One engine or player.

import { race, titleOdds } from "../data/forecast.js";
import { meetings, unplayed } from "../data/meetings.js";
import { colourOf, isSeeded, playerNamed, playerWord } from "../data/players.js";
import { data, moment } from "../data/store.js";
import { chart } from "../kit/chart.js";
import { h } from "../kit/dom.js";
import { capital, fixed, ordinal, percent, signed, uncertain } from "../kit/format.js";
import { href } from "../kit/router.js";
import { empty, facts, meter, panel } from "../kit/widgets.js";
import { FAULTS, SPEEDS, statistics } from "../parts/engine_stats.js";
import { fixtures, ODDS_HINT } from "../parts/fixtures.js";
import { headline, placeOf, scoreOf } from "../parts/headline.js";
import { terms } from "../parts/model.js";
import { opponentsTable } from "../parts/opponents.js";
import { linkTo } from "../parts/player.js";
import { resultsTable } from "../parts/results.js";
import { hasTimeline, timeline } from "../parts/timeline.js";

/** @type {View} */
export const playerView = {
  path: "player",
  under: "table",
  title: ([number]) => data.players[Number(number) - 1]?.name ?? "Not found",
  fits: () => data.moments.length > 0,
  hasPreview: true,
  draw([number]) {
    const player = Number(number) - 1;
    if (!(player in data.players)) return empty(`There is no such ${playerWord()}.`);
    const row = moment().standings.find((each) => playerNamed(each.name) === player);
    const name = row?.name ?? data.players[player].name;
    const tools =
      data.games.length > 0 && h("a", { href: href("games", { engine: player + 1 }) }, "All games");
    return [
      profile(player, name, row),
      aboutPanel(data.players[player].profile, name),
      meetings().length > 0 &&
        panel({ id: "results", title: "Results", tools }, opponentsTable(player)),
      oddsPanels(player, name),
      statsPanels(data.players[player].name),
    ];
  },
};

/** @type {(player: number, name: string, row: Data.Standing | undefined) => Tag} */
const profile = (player, name, row) => {
  const own = data.players[player];
  const { finished, games, outcome, performance_is_relative: isRelative } = moment();
  const forecast = !finished && race();
  const state = (row?.annulled && "results annulled") || (row?.withdrawn && "withdrawn");
  const label = [row && games ? placeOf(row) : capital(playerWord()), state]
    .filter(Boolean)
    .join(" · ");
  const detail = row ? scoreOf(row) : "It had not yet entered.";
  return headline(
    {
      label,
      title: name,
      detail,
      colour: colourOf(player),
      isWon: outcome?.winners.includes(name),
    },
    facts([
      ["Title odds", forecast && titleOdds(forecast, name)],
      ["Won, drawn, lost", row && `${row.wins} – ${row.draws} – ${row.losses}`],
      ["Performance", (isRelative ? signed : fixed)(row?.performance)],
      ["Rating", fixed(own.classical)],
      ["Rapid", fixed(own.rapid)],
      ["Blitz", fixed(own.blitz)],
      ["Seed", data.kind === "cup" && isSeeded() && row?.seed],
    ]),
  );
};

/** @type {(address: string) => Child} */
const linkIfOnTheWeb = (address) =>
  /^https?:\/\//i.test(address) ? h("a", { href: address, rel: "noreferrer" }, address) : address;

/** @type {(about: Data.Profile | null | undefined, name: string) => Child} */
const aboutPanel = (about, name) => {
  if (!about) return null;
  // A picture from elsewhere would tell its host who reads the page, so that one is only a link.
  const logo = about.logo.startsWith("data:image/")
    ? h("img", { src: about.logo, alt: `${name}'s logo`, height: 50 })
    : linkIfOnTheWeb(about.logo);
  /** @type {[string, Child][]} */
  const rows = [
    ["Logo", logo],
    ["Author", about.author],
    ["Country", about.country],
    ["Family", about.family],
    ["Web", linkIfOnTheWeb(about.url)],
  ];
  return panel({ id: "profile", title: "About" }, terms(rows.filter(([, value]) => value)));
};

/** @type {(player: number, name: string) => Child} */
const oddsPanels = (player, name) => {
  const forecast = race();
  const places = !moment().finished && forecast?.rank_matrix[name];
  const paired = moment().next_opponents[name];
  // Until it has been paired, the forecast has the odds of each one that it may meet.
  const next = Object.entries(
    (!paired && !moment().finished && forecast?.next_opponents?.[name]) || {},
  ).sort((a, b) => b[1] - a[1]);
  return [
    forecast &&
      hasTimeline() &&
      panel(
        { id: "timeline", title: "Title odds over time", half: true },
        timeline("winner_probs", [player], 240),
      ),
    places &&
      panel(
        { id: "places", title: "Odds of each place", half: true },
        chart({
          id: "places",
          label: "Odds of each place",
          height: 240,
          series: [
            {
              name,
              colour: colourOf(player),
              shape: "bars",
              points: places.map((share, at) => [at + 1, share]),
            },
          ],
          x: {
            title: "Place",
            whole: true,
            range: [0.5, places.length + 0.5],
            detail: (x) => `${ordinal(x)} place`,
          },
          y: {
            title: "Odds",
            include: [0],
            format: (y) => `${Number((100 * y).toFixed(2))}%`,
            detail: percent,
          },
        }),
      ),
    paired && nextPanel(player, name, paired),
    next.length > 0 &&
      panel(
        { id: "next", title: "Next opponent", half: true },
        h(
          "ul.movers",
          null,
          next
            .slice(0, 8)
            .map(([other, share]) =>
              h(
                "li",
                null,
                linkTo(other),
                meter(share, percent(share), colourOf(playerNamed(other))),
              ),
            ),
        ),
      ),
  ];
};

/** @type {(player: number, own: string, opponent: string) => Tag} */
const nextPanel = (player, own, opponent) => {
  const next = meetings().find(
    (each) => !each.isOver && each.players.includes(player) && each.names.includes(opponent),
  );
  const { match_probs: matches = [], game_probs: byRound = {} } = moment().forecast ?? {};
  const match = matches.find((each) => [own, opponent].every((name) => each.names.includes(name)));
  const games = [
    [own, opponent],
    [opponent, own],
  ].flatMap((names) =>
    next && byRound[next.round]?.[names.join("|")]
      ? unplayed(`${names}`, next.round, names, true)
      : [],
  );
  const odds = match && `${uncertain(match.probs[match.names.indexOf(own)])} to win the match`;
  return panel(
    { id: "next", title: "Next opponent", hint: games.length > 0 && ODDS_HINT, half: true },
    h("p", null, linkTo(opponent), next && ` in round ${next.round}`, odds && `: ${odds}`),
    games.length > 0 && fixtures(games),
  );
};

/** @param {string} name */
function statsPanels(name) {
  const own = statistics()?.engines.find((each) => each.name === name);
  if (!own?.games) return null;
  /** @param {import("../parts/engine_stats.js").Measure} measure */
  const figure = ([title, hint, value, write]) =>
    /** @type {[string, Child, Child]} */ ([title, value(own) ? write(value(own) ?? 0) : "", hint]);
  const figures = [...SPEEDS, ...FAULTS].map(figure).filter(([, value]) => value);
  /** @type {[string, Record<string, import("../parts/results.js").Results>][]} */
  const splits = [
    ["Colour", own.by_colour],
    ["Moves", own.by_length],
    ["Ending", own.endings],
    ["Opening", own.by_opening],
  ];
  return [
    figures.length > 0 &&
      panel(
        { id: "conduct", title: "How it plays", hint: "Over its games so far." },
        facts(figures),
      ),
    splits.map(([title, rows]) => {
      if (!Object.values(rows).some((each) => each.games)) return null;
      const id = `by-${title.toLowerCase()}`;
      return panel(
        { id, title: `By ${title === "Moves" ? "length" : title.toLowerCase()}`, half: true },
        resultsTable({ id, title, isOwn: true }, Object.entries(rows).slice(0, 30)),
      );
    }),
  ];
}
