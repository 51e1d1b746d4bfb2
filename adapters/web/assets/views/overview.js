// The first page, which opens on the answer for each kind of event.

import { liveWall } from "../boards/live.js";
import { isGauntlet } from "../data/forecast.js";
import { data, moment } from "../data/store.js";
import { h } from "../kit/dom.js";
import { capital } from "../kit/format.js";
import { empty, warning } from "../kit/widgets.js";
import { careerOverview } from "../overviews/career.js";
import { cupOverview } from "../overviews/cup.js";
import { folderOverview } from "../overviews/folder.js";
import { gauntletOverview } from "../overviews/gauntlet.js";
import { leagueOverview } from "../overviews/league.js";
import { matchOverview } from "../overviews/match.js";
import { problemOverview } from "../overviews/problem.js";
import { ratingListOverview } from "../overviews/rating_list.js";
import { seriesOverview } from "../overviews/series.js";
import { sprtOverview } from "../overviews/sprt.js";
import { tuneOverview } from "../overviews/tune.js";

const MOST_BOARDS = 4;

/** @type {Record<Data.Page["kind"], () => Child>} */
const OVERVIEWS = {
  cup: cupOverview,
  league: () => (isGauntlet() ? gauntletOverview() : leagueOverview()),
  match: () => (data.llr_bounds ? sprtOverview(data.llr_bounds) : matchOverview()),
  tune: tuneOverview,
  ratings: ratingListOverview,
  series: seriesOverview,
  folder: folderOverview,
  engine: careerOverview,
  problem: problemOverview,
  waiting: () => empty("Reading the event. The page fills itself in when that is done."),
};

/** @type {View} */
export const overviewView = {
  path: "",
  title: () => "Overview",
  fits: () => true,
  hasPreview: true,
  draw: () => [
    data.warnings.map((text) => warning(`${capital(text)}.`)),
    OVERVIEWS[data.kind](),
    moment()?.notes.map((text) => h("p.hint", null, text)),
    // The boards come and go, so they stand last, where they push nothing about.
    liveWall(MOST_BOARDS),
    data.note && warning(data.note),
  ],
};
