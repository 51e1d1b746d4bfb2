// Keeps a served page up to date, and shows the games in progress.

import { boardOf } from "cuplog/board";
import { positionOf } from "cuplog/chess";
import { h, panel } from "cuplog/dom";
import { duration, signed } from "cuplog/format";
import { change, data } from "cuplog/store";

const RETRY_MS = 1000;
const body = h("div");

export const livePanel = () => data.live && panel("live", "Live", null, body);

// A browser gives one server only six connections, so a hidden tab gives up its own.
export function keepUp() {
  let source, latest, isBusy;
  const work = async () => {
    while (latest) {
      const news = JSON.parse(latest);
      latest = null;
      await take(news).catch(showSilence);
    }
    isBusy = false;
  };
  const listen = () => {
    source?.close();
    if (document.hidden) return;
    source = new EventSource("news");
    source.onerror = () => {
      showSilence();
      source.close();
      setTimeout(listen, RETRY_MS);
    };
    source.onmessage = (event) => {
      latest = event.data;
      if (!isBusy) setTimeout(work);
      isBusy = true;
    };
  };
  document.addEventListener("visibilitychange", listen);
  listen();
}

async function take({ status, base, update }) {
  if (base?.epoch === data.epoch && base.games <= data.games.length && base.moments < data.moments.length) {
    merge(update, base.games, base.moments);
  }
  const now = data.moments.at(-1);
  if (status.epoch !== data.epoch) await catchUp(0, 0, "");
  else if (status.head && (status.head !== now.head || status.version !== now.version)) {
    await catchUp(data.games.length, data.moments.length - 1, now.version);
  }
  showBoards(status);
}

async function catchUp(games, moments, version) {
  const update = await (await fetch(`update?${new URLSearchParams({ games, moments, version })}`)).json();
  if (!version || update.epoch === data.epoch) merge(update, games, moments);
}

// An update leaves out the analysis unless it has changed.
function merge(update, games, moments) {
  const { pool, forecast, version } = data.moments.at(-1);
  if (update.epoch === data.epoch) update.moments.push({ pool, forecast, version, ...update.moments.pop() });
  Object.assign(data, update, {
    games: [...data.games.slice(0, games), ...update.games],
    moments: [...data.moments.slice(0, moments), ...update.moments],
  });
  change({});
}

function showSilence() {
  body.replaceChildren(h("p.warning", null, "The server does not answer. Trying again…"));
}

function showBoards({ boards = [], seconds_left: secondsLeft, problem }) {
  const side = (game, at) => {
    const [clock, score] = [game.clocks_ms[at], game.scores_cp[at]];
    const verdict = Math.abs(score) >= 1e5 ? `${score > 0 ? "+" : "-"}M` : signed(score === null ? null : score / 100, 2);
    return h("div.side", null, h("span.name", null, game.names[at]), h("span.mark", null, verdict),
      clock !== null && h("span.score", null, `${Math.floor(clock / 60000)}:${((clock % 60000) / 1000).toFixed(1).padStart(4, "0")}`));
  };
  const idle = data.moments.at(-1).finished ? "The tournament is finished." : "No game is being shown.";
  body.replaceChildren(
    h(problem ? "p.warning" : "p.hint", null, problem || (secondsLeft ? `About ${duration(secondsLeft)} left.` : boards.length ? "" : idle)),
    h("div.boards", null, boards.slice(0, 16).map((game) =>
      h("div", null, h("h4", null, `Game ${game.game}`), side(game, 1), boardOf({ ...positionOf(game.fen), move: game.last_move }), side(game, 0)))));
}
