// The audit and the model.

import { chart, panelWidth } from "cuplog/chart";
import { h, panel, scroller } from "cuplog/dom";
import { count, fixed } from "cuplog/format";
import { data, moment } from "cuplog/store";

const facts = (pairs) => h("dl.facts", null, pairs.map(([name, value]) => h("div", null, h("dt", null, name.replaceAll("_", " ")), h("dd", null, value))));

export function auditPanel() {
  const { event, head } = moment();
  if (!head) return null;
  const incidents = data.incidents.filter((each) => each.event <= event);
  const kinds = new Set(["replay", "interruption", "ruling", ...incidents.map((each) => each.kind)]);
  const counts = [...kinds].map((kind) => [`${kind}s`, count(incidents.filter((each) => each.kind === kind).length)]);
  return panel("audit", "Audit", "The hash chain was checked for this page. Give this head to cuplog audit --head to check every rule and move.",
    h("code", { id: "head" }, head), facts([["events", count(event)], ...counts]),
    incidents.length > 0 && scroller("incidents", h("ul.incidents", null, incidents.slice(-500).map((each) => h("li", null, `Event ${each.event}: ${each.text}`)))));
}

export function modelPanel() {
  if (!data.model && !data.study) return null;
  const scores = Object.entries(data.scores ?? {}).filter(([, value]) => value !== null);
  const dots = (key, more) => ({ points: data.study[key].map(([, brier, rps]) => [brier, rps]), ...more });
  return panel("model", "The model", data.model?.name,
    facts(Object.entries(data.model?.parameters ?? {}).map(([name, value]) => [name, `${value}`])),
    scores.length > 0 && [h("h3", null, "Its scores over the whole event; lower is better"), facts(scores.map(([name, value]) => [name, fixed(value, 4)]))],
    data.study && [
      h("h3", null, "Pareto front: rank RPS against game Brier"),
      chart({ label: "Pareto front", width: panelWidth(true), series: [dots("points", { dots: true, colour: 7 }), dots("front", { name: "Front" })] }),
    ]);
}
