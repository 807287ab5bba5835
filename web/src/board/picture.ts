// A drawing's panels as elements.

import type { Panel } from "../engine/protocol";
import { make } from "../page/dom";

/** Laying out more than this would freeze the page. */
const MOST_SVG_CHARACTERS = 1_500_000;
const MOST_LINES = 2000;
const MOST_LINE_CHARACTERS = 20_000;
const TOO_LARGE = "This picture is too large to show here. Share has it as a download.";

/** The library escapes the text in its SVG, and the page's policy would let no script in one run. */
export function svgElement(svg: string): SVGSVGElement {
  const parsed = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
  if (!(parsed instanceof SVGSVGElement)) throw new Error("This picture cannot be shown.");
  return document.adoptNode(parsed);
}

/** A sheet of paper, which the style sheet scales by the picture's own size. */
export function paper(svg: string, label: string): HTMLElement {
  if (svg.length > MOST_SVG_CHARACTERS) return line(TOO_LARGE);
  const picture = svgElement(svg);
  const sheet = make("div", { className: "paper", role: "img", ariaLabel: label }, picture);
  sheet.style.setProperty("--width", String(picture.viewBox.baseVal.width));
  sheet.style.setProperty("--height", String(picture.viewBox.baseVal.height));
  return sheet;
}

/** Values, and lists that are aligned by spaces, keep a fixed width. */
function line(text: string): HTMLElement {
  const shown = text.length > MOST_LINE_CHARACTERS ? `${text.slice(0, MOST_LINE_CHARACTERS)}…` : text;
  return make("p", { className: /^(\s|\[|\S+ = )/.test(text) ? "line fixed" : "line" }, shown);
}

/** An element for each panel, in order. */
export function panelElements(panels: Panel[], label: string): HTMLElement[] {
  const shown = panels
    .slice(0, MOST_LINES)
    .map((panel) => ("svg" in panel ? paper(panel.svg, label) : line(panel.text)));
  return panels.length > MOST_LINES ? [...shown, line(TOO_LARGE)] : shown;
}

export function showPanels(root: HTMLElement, panels: Panel[], label: string): void {
  root.replaceChildren(...panelElements(panels, label));
}
