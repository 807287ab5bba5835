// Asking for a new puzzle under the same rules.

import type { Order } from "../engine/protocol";
import { element, onSubmit } from "../page/dom";
import type { Stage } from "../page/stage";
import type { Store } from "../work/store";
import { NO_ENTRIES } from "../work/work";
import { dialog } from "./dialog";

export class GenerateDialog {
  readonly #dialog = dialog("generate");
  readonly #rows = element("generate-rows", HTMLInputElement);
  readonly #columns = element("generate-columns", HTMLInputElement);
  readonly #size = element("generate-size", HTMLFieldSetElement);
  #usualSize?: string;

  constructor(
    private readonly stage: Stage,
    private readonly store: Store,
  ) {
    onSubmit(element("generate-form", HTMLFormElement), () => this.#generate());
  }

  /** Where the rules cannot generate, the status line says why. */
  async open(): Promise<void> {
    await this.stage.run("Reading the rules…", async () => {
      const size = await this.stage.engine.ask("usualSize", {});
      this.#size.hidden = this.#size.disabled = !size;
      // A size that was asked for stays, until the rules have another of their own.
      if (size && size.join() !== this.#usualSize) [this.#rows.valueAsNumber, this.#columns.valueAsNumber] = size;
      this.#usualSize = size?.join();
      this.stage.say("");
      this.#dialog.showModal();
    });
  }

  #order(): Order {
    const seed = element("generate-seed", HTMLInputElement).valueAsNumber;
    return {
      size: this.#size.disabled ? null : [this.#rows.valueAsNumber, this.#columns.valueAsNumber],
      level: element("generate-level", HTMLSelectElement).value || null,
      symmetry: element("generate-symmetry", HTMLSelectElement).value,
      seed: Number.isNaN(seed) ? Math.floor(Math.random() * 2 ** 32) : seed,
    };
  }

  async #generate(): Promise<void> {
    let source = "";
    this.#dialog.close();
    const isMade = await this.stage.run("Generating…", async () => {
      source = await this.stage.engine.ask("generate", this.#order());
    });
    if (isMade) this.store.update({ source, entries: NO_ENTRIES, tab: this.store.work.tab === "set" ? "set" : "play" });
  }
}
