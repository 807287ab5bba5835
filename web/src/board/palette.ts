// Buttons for what can be written at the selected place.

import type { Field, Place } from "../engine/protocol";
import { make, makeButton, onSubmit } from "../page/dom";

export class Palette {
  readonly root = make("div", { className: "palette" });

  constructor(private readonly write: (field: Field, text: string) => void) {}

  show(place: Place | undefined): void {
    const focused = this.#controls().findIndex((control) => control === document.activeElement);
    this.root.replaceChildren(...(place ? place.fields.map((field) => this.#row(place, field)) : []));
    this.#controls()[focused]?.focus();
  }

  /** Moves to the box for free text. Returns whether there is one. */
  focusText(): boolean {
    const input = this.root.querySelector("input");
    input?.focus();
    input?.select();
    return input !== null;
  }

  #controls(): HTMLElement[] {
    return [...this.root.querySelectorAll<HTMLElement>("button, input")];
  }

  #row(place: Place, field: Field): HTMLElement {
    const label = place.fields.length > 1 ? `${field.name}, ${place.name}` : place.name;
    const row = make("form", { ariaLabel: `Write at ${label}` }, make("span", { className: "quiet" }, label));
    for (const choice of field.choices) {
      const key = makeButton(choice, () => this.write(field, choice));
      key.ariaPressed = String(choice === field.text);
      row.append(key);
    }
    if (field.is_open) {
      const input = make("input", { value: field.text, ariaLabel: `Text at ${label}`, autocapitalize: "off" });
      onSubmit(row, () => this.write(field, input.value.trim()));
      row.append(input, make("button", {}, "Write"));
    }
    row.append(makeButton("Erase", () => this.write(field, "")));
    return row;
  }
}
