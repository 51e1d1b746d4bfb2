// Figures as text.

export const RESULTS = ["0-1", "½-½", "1-0"];

export const points = (value) => (value % 1 ? `${Math.floor(value) || ""}½` : `${value}`);
export const fixed = (value, digits = 0) => (value ?? null) === null ? "" : value.toFixed(digits).replace(/^-(?=[0.]*$)/, "");
export const signed = (value, digits = 0) => (value > 0 ? "+" : "") + fixed(value, digits);
export const range = ([best, worst]) => (best === worst ? `${best}` : `${best}–${worst}`);
export const count = (value) => value.toLocaleString("en");
export const resultText = (result) => result.replaceAll("1/2", "½");

// Never rounded to a certainty.
export function percent(share) {
  if ((share ?? null) === null) return "";
  if (share > 0 && share < 0.0005) return "<0.1%";
  return share < 1 && share >= 0.9995 ? ">99.9%" : `${(100 * share).toFixed(1)}%`;
}

export const uncertain = (share) => percent(Math.min(Math.max(share, 1e-9), 1 - 1e-9));

export function titleOdds(forecast, name) {
  const status = forecast.title_race[name].status;
  if (status === "clinched" || status === "out") return status;
  return uncertain(forecast.winner_probs[name]);
}

export function interval(low, high) {
  if (low === null) return high === null ? "" : `below ${fixed(high)}`;
  return high === null ? `above ${fixed(low)}` : `${fixed(low)} to ${fixed(high)}`;
}

export function duration(seconds) {
  const minutes = Math.round(seconds / 60);
  if (seconds < 90) return `${Math.round(seconds)} s`;
  return minutes < 90 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}
