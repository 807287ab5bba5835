// The values that each variable has left.

import type { Moment, Value } from "../engine/protocol";
import { make } from "../page/dom";
import { grouped } from "../page/words";

const MOST_ROWS = 400;

function written(value: Value): string {
  return typeof value === "object" ? `${value.from}..${value.to}` : String(value);
}

/** Values that are gone are struck out, unless there are so many that they come as ranges. */
function values(start: Value[], left: Value[]): HTMLElement[] {
  const listed = start.some((value) => typeof value === "object") ? left : start;
  return listed.map((value) => make(left.includes(value) ? "span" : "s", {}, written(value)));
}

export function showDomains(root: HTMLElement, { domains, remaining, event }: Moment): void {
  const rows = remaining.slice(0, MOST_ROWS).map(({ variable, values: left }, index) => {
    const state = ["emptied", "fixed"][left.length] ?? "";
    const cells = [
      make("th", { scope: "row" }, variable),
      make("td", {}, ...values(domains[index]?.values ?? left, left)),
    ];
    return make("tr", { className: variable === event?.variable ? `${state} current` : state }, ...cells);
  });
  const more = remaining.length > MOST_ROWS ? [`and ${grouped(remaining.length - MOST_ROWS)} more`] : [];
  root.replaceChildren(make("table", {}, make("tbody", {}, ...rows)), ...more);
  const current = root.querySelector<HTMLElement>(".current");
  if (current) root.scrollTop = current.offsetTop - root.clientHeight / 2;
}
