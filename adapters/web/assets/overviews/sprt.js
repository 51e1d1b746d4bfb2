// An SPRT: its verdict, and the LLR between its bounds.

import { colourOf, playerOf } from "../data/players.js";
import { data, moment } from "../data/store.js";
import { chart } from "../kit/chart.js";
import { h } from "../kit/dom.js";
import { count, counted, fixed, signed, uncertain } from "../kit/format.js";
import { panel } from "../kit/widgets.js";
import { duellists, eloPanel, pairsPanel, trend } from "../parts/duel.js";
import { headline } from "../parts/headline.js";
import { figuresPanel } from "./match.js";

/** @type {Record<string, string>} */
const UNITS = { normalized: "normalised Elo", logistic: "Elo", bayesian: "BayesElo" };

/** @param {number[]} bounds */
export function sprtOverview(bounds) {
  const { duel, finished, forecast } = moment();
  const { test } = data;
  const left = !finished && duel?.likely_games_left;
  return [
    headline(verdict(), gauge(duel?.llr ?? trend().at(-1)?.llr ?? 0, bounds)),
    figuresPanel([
      ["Normalised Elo", signed(duel?.nelo, 1)],
      [
        "Test",
        test && `${test.elo0} against ${test.elo1}`,
        test && `${UNITS[test.model]}; α ${test.alpha}, β ${test.beta}`,
      ],
      [
        "Odds of passing",
        !finished && typeof forecast?.h1_prob === "number" && uncertain(forecast.h1_prob),
        left && `about ${count(left)} more games`,
      ],
    ]),
    !data.is_preview && llrPanel(bounds),
    eloPanel(),
    pairsPanel(),
  ];
}

function verdict() {
  const { sprt, finished, games, outcome } = moment();
  const [name] = duellists();
  const after = `after ${counted(games, "game")}`;
  if (!sprt) {
    const detail = finished
      ? `Its games ran out ${after}, between the bounds.`
      : "It goes on until the LLR reaches a bound.";
    return { label: "Verdict", title: finished ? "Undecided" : "No verdict yet", detail };
  }
  const hasPassed = outcome?.kind === "passed";
  const [near, far] = hasPassed
    ? [data.test?.elo1, data.test?.elo0]
    : [data.test?.elo0, data.test?.elo1];
  const meaning = data.test
    ? `: ${name}'s gain is nearer ${near} than ${far} ${UNITS[data.test.model]}`
    : "";
  return {
    label: "Verdict",
    title: hasPassed ? "Passed" : "Failed",
    detail: `${sprt.accepted} is accepted ${after}${meaning}.`,
    colour: hasPassed ? "var(--good)" : "var(--bad)",
  };
}

/** @type {(llr: number, bounds: number[]) => Tag} */
const gauge = (llr, [low, high]) =>
  h(
    "div.gauge",
    { style: { "--share": Math.min(1, Math.max(0, (llr - low) / (high - low))) } },
    h("div.track", null, h("b", { id: "llr" }, `LLR ${fixed(llr, 2)}`)),
    h(
      "p",
      null,
      h("span", null, `${fixed(low, 2)} fails`),
      h("span", null, `passes ${fixed(high, 2)}`),
    ),
  );

/** @param {number[]} bounds */
function llrPanel([low, high]) {
  return panel(
    {
      id: "llr-trend",
      title: "LLR over the games",
      hint: "The log-likelihood ratio. The test stops at either bound.",
      half: true,
    },
    chart({
      id: "llr",
      label: "LLR over the games",
      series: [
        {
          name: "LLR",
          colour: colourOf(playerOf(1)),
          shape: "area",
          points: [
            [0, 0],
            ...trend().map(
              (point) => /** @type {[number, number | null]} */ ([point.games, point.llr]),
            ),
          ],
        },
      ],
      x: { title: "Games", whole: true },
      y: { title: "LLR", detail: (y) => fixed(y, 2) },
      rules: [
        { y: high, label: "Passes (H1)", colour: "var(--good)" },
        { y: low, label: "Fails (H0)", colour: "var(--bad)" },
      ],
    }),
  );
}
