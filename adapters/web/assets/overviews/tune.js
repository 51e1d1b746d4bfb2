// A tune: where each parameter stands, and its path.

import { colourOf } from "../data/players.js";
import { data, hasHappened, moment } from "../data/store.js";
import { chart } from "../kit/chart.js";
import { h } from "../kit/dom.js";
import { count, counted } from "../kit/format.js";
import { paged } from "../kit/pages.js";
import { table } from "../kit/table.js";
import { panel } from "../kit/widgets.js";
import { headline } from "../parts/headline.js";

/** @param {number} value */
const short = (value) =>
  `${Math.abs(value) < 1000 ? Number(value.toPrecision(4)) : Math.round(value)}`.replace("-", "−");

export function tuneOverview() {
  const { parameters: values = {}, playable = {}, finished } = moment();
  const { iterations_done: done = 0, iterations = 0 } = moment();
  const { intervals = {}, little_effect: slight = [], method } = moment();
  const rows = data.parameters.map((each, at) => ({
    ...each,
    at,
    value: values[each.name],
    text: playable[each.name].replace("-", "−"),
    colour: colourOf(at),
  }));
  const past = data.paths.filter((point) => point.iterations < done && hasHappened(point.event));
  const { slice, links } = paged("page", rows.length, 24);
  /** @param {(typeof rows)[number]} row */
  const path = ({ name, at, value, text, start, colour }) =>
    h(
      "div",
      { key: name },
      h("h3", null, name, h("b", null, text)),
      chart({
        id: `parameter-${at}`,
        label: `The path of ${name}`,
        height: 210,
        series: [
          {
            name,
            colour,
            points: [
              ...past.map(
                (point) => /** @type {[number, number]} */ ([point.iterations, point.values[at]]),
              ),
              [done, value],
            ],
          },
        ],
        x: { title: "Iteration", whole: true },
        y: { title: "Value", detail: short },
        rules: [{ y: start, label: "start" }],
      }),
    );
  /** @param {(typeof rows)[number]} row */
  const span = ({ minimum, maximum, start, value, colour }) => {
    const [from, to, now] = [Math.min(start, value), Math.max(start, value), value].map(
      (each) => `${(100 * (each - minimum)) / (maximum - minimum || 1)}%`,
    );
    return h("span.whisker.bounded", {
      style: { "--low": from, "--high": to, "--elo": now, "--colour": colour },
    });
  };
  /** @param {(typeof rows)[number]} row */
  const interval = ({ name }) =>
    `${intervals[name].map(short).join(" to ")}${slight.includes(name) ? ", little effect" : ""}`;
  return [
    headline({
      label: finished ? "Tuned" : "Tuning",
      title: counted(rows.length, "parameter"),
      detail: `${count(done)} of ${counted(iterations, "iteration")}`,
    }),
    !data.is_preview &&
      panel(
        { id: "paths", title: "Paths" },
        h("div.multiples", null, rows.slice(...slice).map(path)),
        links,
      ),
    panel(
      { id: "parameters", title: "Values" },
      table({
        id: "parameters",
        label: "Parameters",
        rows,
        keyOf: (row) => row.name,
        columns: [
          { title: "Parameter", kind: "name", value: (row) => row.name },
          {
            title: "Value",
            value: (row) => row.value,
            cell: (row) => h("strong", null, row.text),
          },
          ...(method === "adaptive" ? [{ title: "95 % interval", cell: interval }] : []),
          { title: "Start", value: (row) => row.start, cell: (row) => short(row.start) },
          {
            title: "Change",
            value: (row) => row.value - row.start,
            cell: ({ name, start }) => {
              const change = Number(playable[name]) - start;
              return `${change > 0 ? "+" : ""}${short(change)}`;
            },
          },
          { title: "Lowest", cell: (row) => short(row.minimum) },
          { title: "Within its range", kind: "wide", cell: span },
          { title: "Highest", kind: "text", cell: (row) => short(row.maximum) },
        ],
      }),
    ),
  ];
}
