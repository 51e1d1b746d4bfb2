// What surrounds every view: the masthead, the menu and the choice of round.

import { playerWord } from "../data/players.js";
import { data, momentIds, momentIndex } from "../data/store.js";
import { h } from "../kit/dom.js";
import { capital, counted } from "../kit/format.js";
import { choose, href, param, place } from "../kit/router.js";
import { button, empty, panel, select, withoutGaps } from "../kit/widgets.js";
import { VIEWS } from "./places.js";
import { banners, stateLine } from "./state.js";
import { themeButton } from "./theme.js";

const FEW_PLAYERS = 12;

function current() {
  const [path, ...args] = place();
  const view = VIEWS.find((each) => each.path === path && each.fits());
  // A preview has no games and no earlier moments, so their places wait for the whole page.
  const isWaiting = data.is_preview && (!view?.hasPreview || param("at"));
  return { view: isWaiting ? undefined : view, args };
}

export function frame() {
  const { view, args } = current();
  const title = view?.path ? `${view.title(args)} · ${data.name}` : data.name;
  if (document.title !== title) document.title = title;
  const menu = VIEWS.filter((each) => each.under === undefined && each.fits());
  return [
    masthead(),
    menu.length > 1 &&
      h(
        "nav",
        { "aria-label": "Views" },
        h(
          "div",
          null,
          h(
            "ul",
            null,
            menu.map((each) => entry(each, each.path === (view?.under ?? view?.path))),
          ),
          finder(),
          roundPicker(),
        ),
      ),
    h(
      "main",
      { key: place().join("/"), tabindex: -1 },
      banners(),
      view ? withoutGaps(view.draw(args)) : data.is_preview ? notYet() : nowhere(),
    ),
    h("footer", null, "Made with cuplog"),
  ];
}

function masthead() {
  const size =
    data.players.length > 2 && data.kind !== "series" && counted(data.players.length, playerWord());
  const about = [data.format && capital(data.format), size].filter(Boolean).join(" · ");
  return h(
    "header.masthead",
    null,
    h(
      "div",
      null,
      h(
        "div",
        null,
        h(
          "p.eyebrow",
          null,
          data.parent && [h("a", { href: data.parent.href }, data.parent.name), about && " / "],
          about,
        ),
        h("h1", null, data.name),
        stateLine(),
      ),
      themeButton(),
    ),
  );
}

/** @type {(view: View, isHere: boolean) => Tag} */
const entry = (view, isHere) =>
  h(
    "li",
    { key: view.path },
    h("a", { href: href(view.path), "aria-current": isHere ? "page" : null }, view.title([])),
  );

/** A long table has pages, so the browser's own search would miss a name. */
function finder() {
  /** @param {Event} event */
  const onchange = (event) => {
    const input = /** @type {HTMLInputElement} */ (event.target);
    const wanted = input.value.trim().toLowerCase();
    const names = data.players.map((each) => each.name.toLowerCase());
    const player = names.includes(wanted)
      ? names.indexOf(wanted)
      : names.findIndex((name) => name.includes(wanted));
    if (!wanted || player < 0) return;
    input.value = "";
    location.hash = href(`player/${player + 1}`);
  };
  const label = `Find ${data.is_of_engines ? "an engine" : "a player"}`;
  const props = { type: "search", list: "players-listed", placeholder: label, "aria-label": label };
  const options = data.players.map(({ name }) => h("option", { key: name, value: name }));
  return (
    data.players.length > FEW_PLAYERS && [
      h("input.finder", { ...props, onchange }),
      h("datalist", { id: "players-listed" }, options),
    ]
  );
}

function roundPicker() {
  const [ids, at, last] = [momentIds(), momentIndex(), data.moments.length - 1];
  /** @type {(sign: string, label: string, to: number) => Tag} */
  const step = (sign, label, to) => {
    const isPossible = to >= 0 && to <= last;
    const go = () => isPossible && choose({ at: ids[to] });
    return button(sign, go, { "aria-label": label, "aria-disabled": !isPossible });
  };
  return (
    last > 0 &&
    h(
      "div.picker",
      null,
      step("‹", "Earlier", at - 1),
      select(
        "Moment",
        data.moments.map(({ label }, index) => [ids[index], label]),
        ids[at],
        (id) => choose({ at: id }),
      ),
      step("›", "Later", at + 1),
    )
  );
}

function notYet() {
  return panel(
    { id: "not-yet", title: "Still reading" },
    empty("This view appears when the games have been read."),
  );
}

function nowhere() {
  return panel(
    { id: "nowhere", title: "Not found" },
    empty("This event has no such page. ", h("a", { href: href("") }, "Go to the overview")),
  );
}

/** A new place is read from its top. */
export function arrive() {
  const main = document.querySelector("main");
  const top = document.querySelector("header")?.offsetHeight ?? 0;
  main?.focus({ preventScroll: true });
  if (scrollY > top) scrollTo(0, top);
}

/** @param {KeyboardEvent} event */
export function passKey(event) {
  const isTaken =
    event.target instanceof Element && event.target.matches("input, select, .chart, .scroll");
  const { view, args } = current();
  if (!isTaken && !event.altKey && !event.ctrlKey && !event.metaKey) view?.onkey?.(event, args);
}
