// A table that sorts by any column that has a `key`.

import { button, h, scroller } from "cuplog/dom";
import { change, state } from "cuplog/store";

export function table(id, columns, rows, rowProps = () => null) {
  const [at, direction] = state.sorts[id] ?? [];
  const sortKey = columns[at]?.key;
  const value = (row) => sortKey(row) ?? -Infinity;
  const sorted = sortKey ? rows.toSorted((a, b) => direction * ((value(a) > value(b)) - (value(a) < value(b)))) : rows;
  const heading = (column, index) => {
    const next = index === at ? -direction : column.ascending || column.text ? 1 : -1;
    const order = index === at ? (direction > 0 ? "ascending" : "descending") : null;
    const sort = () => change({ sorts: { ...state.sorts, [id]: [index, next] } });
    return h(`th.${classOf(column)}`, { scope: "col", "aria-sort": order },
      column.key ? button(`${id}-${index}`, column.title, sort) : column.title);
  };
  const cells = (row) => columns.map((column) => h(`td.${classOf(column)}`, column.props?.(row), (column.cell ?? column.key)(row)));
  return scroller(id, h("table", { "data-table": id },
    h("thead", null, h("tr", null, columns.map(heading))),
    h("tbody", null, sorted.map((row) => h("tr", rowProps(row), cells(row))))));
}

const classOf = (column) => [column.text && "text", column.minor && "minor", column.sticky && "sticky"].filter(Boolean).join(".");

export const nameColumn = (key) => ({ title: "Name", text: true, sticky: true, key });

export const meter = (share, text) =>
  h("span.meter", { style: `--share:${100 * share}%` }, h("span", null, text));

// White's wins, draws and Black's wins. `real` is the part that came true, if any.
export function resultBar(shares, real) {
  const names = ["White wins", "Draw", "Black wins"];
  return h("span.bar", null, shares.map((share, at) =>
    h(`span.part${at}.${at === real ? "real" : ""}`, { style: `flex:${share} 0 0`, title: names[at] },
      share >= 0.12 && `${at === real ? "✓ " : ""}${Math.round(100 * share)}`)));
}
