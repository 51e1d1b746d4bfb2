// The truth about the event's state: a word in the masthead, and a banner where it needs one.

import { data, isLatest, live, moment, serverTime } from "../data/store.js";
import { h } from "../kit/dom.js";
import { capital, count, counted, duration } from "../kit/format.js";
import { hrefWith } from "../kit/router.js";

/** @typedef {{ word: string, tone: "live" | "done" | "warn" | "bad" | "plain", why?: string }} State */

/** @type {Record<NonNullable<Data.Status["runner"]>, State>} */
const RUNNERS = {
  running: { word: "Live", tone: "live" },
  paused: {
    word: "Paused",
    tone: "warn",
    why: "The organiser has paused it, so no new game starts.",
  },
  silent: {
    word: "Waiting",
    tone: "warn",
    why: "The runner is there but does not answer. It may be starting, or it may hang.",
  },
  gone: {
    word: "Stopped",
    tone: "bad",
    why: "The runner is gone, so no games are being played. The page goes on when it is back.",
  },
};

// A site's publisher writes at least three times a minute while a runner is there.
const STALE_S = 150;

/** How old the news is, on a page of a site whose event may still change. */
function ageS() {
  const isOver = data.moments.at(-1)?.finished || data.outcome || data.kind === "folder";
  if (!data.published_ms || isOver) return null;
  return Math.max(0, (serverTime() - data.published_ms) / 1000);
}

/** @returns {State | null} */
function stateNow() {
  const [now, runner] = [data.moments.at(-1), live.status?.runner];
  if (data.problem) return { word: "Unreadable", tone: "bad" };
  if (live.isLost) {
    const why = "The server does not answer, so this may be out of date. Trying again…";
    return { word: "Offline", tone: "bad", why };
  }
  if (live.status?.problem) {
    return { word: "Unreadable", tone: "bad", why: capital(live.status.problem) };
  }
  const stagesAreOver = data.stages.every((stage) => stage.finished || stage.skipped);
  if (now ? now.finished : data.stages.length && stagesAreOver) {
    return { word: "Finished", tone: "done" };
  }
  if (now?.held.length) {
    const causes = now.held.map((text) => `${capital(text).replace(/\.$/, "")}.`);
    const why = ["It waits for the organiser's ruling.", ...causes].join(" ");
    return { word: runner === "running" ? "Live, partly held" : "Held", tone: "warn", why };
  }
  if (runner && runner !== "gone" && (ageS() ?? 0) > STALE_S) {
    const why = "No news has come for a while, so this may be out of date.";
    return { word: "No news", tone: "bad", why };
  }
  if (runner) return RUNNERS[runner];
  if (!now) return null;
  if (now.state.phase === "unknown length") return { word: "Recorded", tone: "plain" };
  return { word: now.games ? "Unfinished" : "Not started", tone: "plain" };
}

export function stateLine() {
  const [state, now] = [stateNow(), data.moments.at(-1)];
  const age = ageS();
  const left = now?.finished ? 0 : (now?.games_left ?? 0);
  const seconds = state?.tone === "live" && live.status?.seconds_left;
  const words = now && [
    !now.finished && now.status.includes("round") && capital(now.status),
    left
      ? `${count(now.games)} of ${counted(now.games + left, "game")}`
      : counted(now.games, "game"),
    seconds && `about ${duration(seconds)} left`,
  ];
  return h(
    "p.state",
    null,
    state && h("span.pill", { id: "state", class: state.tone, role: "status" }, state.word),
    h("span", { id: "progress" }, words?.filter(Boolean).join(" · ")),
    age !== null && h("span", { id: "age" }, `Updated ${duration(age)} ago`),
    now &&
      left > 0 &&
      h("span.progress", { style: { "--share": `${(100 * now.games) / (now.games + left)}%` } }),
  );
}

export function banners() {
  const state = stateNow();
  return [
    state?.why && h("p.banner", { id: "banner", class: state.tone, role: "alert" }, state.why),
    data.is_preview &&
      h(
        "p.banner",
        { id: "preview", role: "status" },
        "The games are still being read, so ratings, charts and the list of games are still to come.",
      ),
    !isLatest() &&
      h(
        "p.banner",
        { id: "past" },
        "You are looking back: ",
        h("strong", null, moment().label.toLowerCase()),
        ". ",
        h("a", { href: hrefWith({ at: null }) }, "Go to the latest"),
      ),
  ];
}
