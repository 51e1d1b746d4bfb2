// Keeps a served page up to date, and shows the games in progress.

import { boardOf } from "cuplog/board";
import { positionOf } from "cuplog/chess";
import { h, panel } from "cuplog/dom";
import { duration, signed } from "cuplog/format";
import { change, data } from "cuplog/store";

const EVERY_MS = 350;
const body = h("div");

export const livePanel = () => data.live && panel("live", "Live", null, body);

export async function keepUp() {
  try {
    const status = await (await fetch("status")).json();
    const now = data.moments.at(-1);
    if (status.epoch !== data.epoch) await catchUp(0, 0, "");
    else if (status.head && (status.head !== now.head || status.version !== now.version)) {
      await catchUp(data.games.length, data.moments.length - 1, now.version);
    }
    showBoards(status);
  } catch {
    body.replaceChildren(h("p.warning", null, "The server does not answer. Trying again…"));
  }
  setTimeout(keepUp, EVERY_MS);
}

async function catchUp(games, moments, version) {
  const update = await (await fetch(`update?${new URLSearchParams({ games, moments, version })}`)).json();
  if (version && update.epoch !== data.epoch) return;
  const last = data.moments.at(-1);
  if (version) update.moments.push({ pool: last.pool, forecast: last.forecast, version, ...update.moments.pop() });
  Object.assign(data, update, {
    games: [...data.games.slice(0, games), ...update.games],
    moments: [...data.moments.slice(0, moments), ...update.moments],
  });
  change({});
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
