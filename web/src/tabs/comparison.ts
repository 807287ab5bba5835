// Two algorithms' counts, side by side.

import type { Effort } from "../engine/protocol";
import { make } from "../page/dom";
import { grouped } from "../page/words";

/** Searches that propagate count no checks, and only one search learns. */
const MEASURES: [label: string, count: (effort: Effort) => number | undefined][] = [
  ["Values tried", ({ statistics }) => statistics.nodes],
  ["Dead ends", ({ statistics }) => statistics.failures],
  ["Constraint checks", ({ statistics }) => statistics.checks || undefined],
  ["Clauses learned", ({ statistics }) => statistics.learned || undefined],
  ["Solutions", ({ solutions }) => solutions],
];

export function comparison(columns: { title: string; effort: Effort }[]): HTMLTableElement {
  const heading = ({ title, effort }: (typeof columns)[number]): HTMLElement =>
    make("th", { scope: "col" }, effort.isCut ? `${title} (ran out of time)` : title);
  const rows = MEASURES.flatMap(([label, count]) => {
    const counts = columns.map(({ effort }) => count(effort));
    if (counts.every((own) => own === undefined)) return [];
    const max = Math.max(1, ...counts.map((own) => own ?? 0));
    const cell = (value: number | undefined): HTMLElement =>
      value === undefined
        ? make("td", {}, "–")
        : make("td", {}, grouped(value), make("progress", { max, value, ariaHidden: "true" }));
    return [make("tr", {}, make("th", { scope: "row" }, label), ...counts.map(cell))];
  });
  const head = make("thead", {}, make("tr", {}, make("td"), ...columns.map(heading)));
  return make("table", { ariaLabel: "Comparison" }, head, make("tbody", {}, ...rows));
}
