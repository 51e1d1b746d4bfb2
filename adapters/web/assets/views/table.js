// The whole table, the crosstable and the ratings.

import { playerWord } from "../data/players.js";
import { data, moment } from "../data/store.js";
import { panel } from "../kit/widgets.js";
import { crosstablePanel } from "../parts/crosstable.js";
import { tieAtTheTop } from "../parts/headline.js";
import { ratingsPanel } from "../parts/ratings.js";
import { standingsTable } from "../parts/standings.js";

/** @type {View} */
export const tableView = {
  path: "table",
  title: () => "Table",
  fits: () => ["cup", "league"].includes(data.kind),
  hasPreview: true,
  draw() {
    const { finished, performance_is_relative: isRelative } = moment();
    const hint = [
      finished &&
        tieAtTheTop() &&
        `First place: ${tieAtTheTop().replace(/^./, (letter) => letter.toLowerCase())}.`,
      isRelative && `Performance is Elo above each ${playerWord()}'s own opponents.`,
    ];
    return [
      panel(
        { id: "standings", title: "Standings", hint: hint.filter(Boolean).join(" ") },
        standingsTable(),
      ),
      crosstablePanel(),
      ratingsPanel(moment().pool),
    ];
  },
};
