// Building elements. Text only ever goes in as text nodes, never as markup.

const SVG = new Set(["svg", "g", "path", "line", "circle", "rect", "text", "title"]);

export function h(spec, props, ...children) {
  const [tag, ...classes] = spec.split(".");
  const node = SVG.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [key, value] of Object.entries(props ?? {})) {
    if (key.startsWith("on")) node.addEventListener(key.slice(2), value);
    else if (value !== undefined && value !== null) node.setAttribute(key, value);
  }
  node.classList.add(...classes.filter(Boolean));
  node.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}

export const panel = (id, title, hint, ...body) =>
  h("section.panel", { id }, h("h2", null, title), hint && h("p.hint", null, hint), body);

export const scroller = (key, ...body) =>
  h("div.scroll", { "data-scroll": key, tabindex: 0 }, body);

export const button = (key, label, onclick, props) =>
  h("button", { type: "button", "data-key": key, onclick, ...props }, label);

export function select(key, label, options, chosen, change) {
  const onchange = (event) => change(Number(event.target.value));
  return h("select", { "data-key": key, "aria-label": label, onchange },
    options.map(([value, text]) => h("option", { value, selected: value === chosen ? "" : null }, text)));
}

export function openDialog(title, ...body) {
  const dialog = h("dialog", { "aria-label": title, onclose: () => dialog.remove() },
    h("header", null, h("h2", null, title), button("close", "Close", () => dialog.close())), body);
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}
