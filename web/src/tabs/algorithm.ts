// The choice of a search algorithm.

import type { Algorithm } from "../engine/protocol";
import { make } from "../page/dom";

const SEARCHES = {
  backtrack: "Backtracking",
  forward: "Forward checking",
  arc: "Arc consistency (AC-3)",
  "min-conflicts": "Min-conflicts",
  propagate: "Full propagation",
  learn: "Clause learning",
};
const PICKS = { first: "In order", smallest: "Fewest values", degree: "Most constraints", weighted: "Dom/wdeg" };
const ORDERS = { ascending: "Ascending", "least-constraining": "Least constraining" };
/** The other searches choose their variables and values themselves. */
const STEERED = ["backtrack", "forward", "arc"];

function menu(options: Record<string, string>): HTMLSelectElement {
  return make("select", {}, ...Object.entries(options).map(([value, label]) => new Option(label, value)));
}

export class AlgorithmChoice {
  readonly #search = menu(SEARCHES);
  readonly #pick = menu(PICKS);
  readonly #order = menu(ORDERS);

  constructor(root: HTMLElement, search: keyof typeof SEARCHES, onChange: () => unknown) {
    const labelled = (label: string, control: HTMLElement): HTMLElement => make("label", {}, label, control);
    root.prepend(
      labelled("Algorithm", this.#search),
      labelled("Variables", this.#pick),
      labelled("Values", this.#order),
    );
    this.#search.value = search;
    root.addEventListener("change", () => {
      this.#pick.disabled = this.#order.disabled = !STEERED.includes(this.#search.value);
      onChange();
    });
  }

  /** Its name, with any choice that is not the plain one. */
  get title(): string {
    const menus = [this.#pick, this.#order].filter(({ disabled, selectedIndex }) => !disabled && selectedIndex > 0);
    const choices = menus.map(({ selectedOptions }) => selectedOptions[0]?.text.toLowerCase());
    return [this.#search.selectedOptions[0]?.text, ...choices].join(", ");
  }

  /** Local search cannot list solutions, so it always ends at its first. */
  algorithm(all: boolean): Algorithm {
    const chosen = ({ disabled, value }: HTMLSelectElement): string | null => (disabled ? null : value);
    const search = this.#search.value;
    return { search, pick: chosen(this.#pick), order: chosen(this.#order), all: all && search !== "min-conflicts" };
  }
}
