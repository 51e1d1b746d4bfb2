// Line charts, drawn at the width that they will have.

import { h } from "cuplog/dom";

const DASHES = ["", "7 4", "2 3"];

export const strokeOf = (index) => ({
  style: `color:var(--series${index % 8})`,
  "stroke-dasharray": DASHES[Math.floor(index / 8) % 3],
});

export const panelWidth = (isHalf) => {
  const whole = Math.max(280, Math.min(document.documentElement.clientWidth, 1400)) - (innerWidth > 700 ? 90 : 50);
  return isHalf && innerWidth > 1000 ? whole / 2 - 30 : whole;
};

function ticks(low, high, most) {
  const unit = 10 ** Math.floor(Math.log10((high - low) / most));
  const step = unit * [1, 2, 5, 10, 20].find((each) => (high - low) / (unit * each) <= most);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step + 1e-9) - first + 1 }, (_, at) => Number(((first + at) * step).toPrecision(10)));
}

// Each series has `points` of [x, y], and may have a `name`, a `colour` index and `dots` alone.
export function chart({ label, series, width, height = 260, xLabel, yLabel = String, yRange, cursor }) {
  const all = series.flatMap((each) => each.points).filter(([, y]) => y !== null);
  if (!all.length) return h("p.hint", null, "Nothing to draw yet.");
  const span = (values) => {
    const [low, high] = [Math.min(...values), Math.max(...values)];
    return low < high ? [low, high] : [low - 1, high + 1];
  };
  const [x0, x1] = span(all.map(([x]) => x));
  const [y0, y1] = span([...all.map(([, y]) => y), ...(yRange ?? [])]);
  const px = (x) => 50 + ((x - x0) / (x1 - x0)) * (width - 70);
  const py = (y) => height - 26 - ((y - y0) / (y1 - y0)) * (height - 38);
  const xTicks = ticks(x0, x1, Math.max(2, width / 60)).filter((x) => !xLabel || xLabel(x) !== undefined);
  const draw = (each) => {
    const known = each.points.filter(([, y]) => y !== null);
    return h("g.series", strokeOf(each.colour ?? 0), each.name && h("title", null, each.name),
      !each.dots && h("path", { d: known.map(([x, y], at) => `${at ? "L" : "M"}${px(x)},${py(y)}`).join("") }),
      (each.dots || known.length < 32) && known.map(([x, y]) => h("circle", { cx: px(x), cy: py(y), r: 2.5 })));
  };
  return h("svg.chart", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": label },
    ticks(y0, y1, height / 45).map((y) => [
      h("line.grid", { x1: 50, x2: width - 20, y1: py(y), y2: py(y) }),
      h("text", { x: 44, y: py(y) + 4, "text-anchor": "end" }, yLabel(y)),
    ]),
    xTicks.map((x) => h("text", { x: px(x), y: height - 8, "text-anchor": "middle" }, xLabel ? xLabel(x) : `${x}`)),
    cursor >= x0 && h("line.cursor", { x1: px(cursor), x2: px(cursor), y1: 8, y2: height - 26 }),
    series.map(draw));
}
