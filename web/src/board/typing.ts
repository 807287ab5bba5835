// What a click or a key writes in a field.

import type { Field } from "../engine/protocol";

/** What a player writes where nothing is. */
export const CROSS = "×";
/** With no more choices than this, a click goes round them. */
const MOST_CYCLED = 3;
/** Keys that come closer together than this make one text, such as 12. */
const PAUSE_MILLISECONDS = 900;

export function isCycled({ choices, is_open }: Field): boolean {
  return !is_open && choices.length <= MOST_CYCLED;
}

/** After the last choice, the field is empty. */
export function nextChoice({ choices, text }: Field): string {
  return choices[choices.indexOf(text) + 1] ?? "";
}

export class Typist {
  #last = { key: "", text: "", time: 0 };

  /** The text for a key that was pressed at `time`, if there is one. */
  type({ key, choices, is_open }: Field, character: string, time: number): string | undefined {
    const goesOn = this.#last.key === key && time - this.#last.time < PAUSE_MILLISECONDS;
    for (const text of goesOn ? [this.#last.text + character, character] : [character]) {
      const begins = (choice: string): boolean => choice.toLowerCase().startsWith(text.toLowerCase());
      const guess = choices.find(begins) ?? (text === "x" && choices.includes(CROSS) ? CROSS : undefined);
      const written = is_open || choices.includes(text) ? text : guess;
      if (written === undefined) continue;
      this.#last = { key, text, time };
      return written;
    }
    return undefined;
  }

  forget(): void {
    this.#last.key = "";
  }
}
