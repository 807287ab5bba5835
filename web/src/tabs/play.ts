// Playing: answers, undo and hints.

import { Board } from "../board/board";
import type { Entries, Hint, Panel } from "../engine/protocol";
import { button, element, make } from "../page/dom";
import type { Stage } from "../page/stage";
import type { Store } from "../work/store";
import { NO_ENTRIES } from "../work/work";
import type { Tab } from "./tab";

const NO_HINT: Record<string, string> = {
  solved: "Nothing is left to deduce.",
  stuck: "Nothing more is forced, because the puzzle has several solutions. Try a place of your own.",
  none: "The puzzle has no solution, so there is nothing to deduce.",
};

export class PlayTab implements Tab {
  readonly #board = new Board(element("play-board", HTMLElement), {
    write: (key, text) => this.#write(key, text),
    undo: () => this.#travel(this.#past, this.#future),
    redo: () => this.#travel(this.#future, this.#past),
  });
  readonly #undo = this.#move("play-undo", () => this.#travel(this.#past, this.#future));
  readonly #redo = this.#move("play-redo", () => this.#travel(this.#future, this.#past));
  readonly #restart = this.#move("restart", () => this.#commit(NO_ENTRIES));
  readonly #follow = this.#move("follow-hint", () => this.#hint && this.#commit(this.#hint.entries));
  readonly #chain = element("hint-chain", HTMLOListElement);
  #past: Entries[] = [];
  #future: Entries[] = [];
  #sheet: Panel[] = [];
  #hint?: Hint;

  constructor(
    private readonly stage: Stage,
    private readonly store: Store,
  ) {
    // The search for a hint takes no turn, so that a move can cut it short.
    this.#move("hint", () => void this.#findHint());
  }

  show(): Promise<boolean> {
    return this.stage.run("Drawing…", async () => {
      const { entries } = this.store.work;
      this.#undo.disabled = this.#past.length === 0;
      this.#redo.disabled = this.#future.length === 0;
      this.#restart.disabled = entries === NO_ENTRIES;
      this.#offer(undefined);
      const { picture, isSolved } = await this.stage.engine.ask("answerSheet", { entries });
      const rules = await this.stage.engine.ask("rules", {});
      element("rules", HTMLElement).replaceChildren(...rules.map((paragraph) => make("p", {}, paragraph)));
      this.#board.show((this.#sheet = picture.panels));
      this.stage.drew(picture);
      if (isSolved) this.stage.say("Solved. Every rule holds.", "good");
      else this.stage.say("Click the board to fill it in, or use the arrow keys and type.");
    });
  }

  reset(): void {
    [this.#past, this.#future] = [[], []];
    this.#board.deselect();
  }

  #move(id: string, move: () => unknown): HTMLButtonElement {
    return button(id, () => this.#board.inTurn(move));
  }

  async #write(key: string, text: string): Promise<void> {
    let { entries } = this.store.work;
    const isWritten = await this.stage.run("Writing…", async () => {
      entries = await this.stage.engine.ask("enter", { entries, key, text });
    });
    if (isWritten) await this.#commit(entries);
  }

  #commit(entries: Entries): Promise<boolean> {
    if (entries !== this.store.work.entries) {
      this.#past.push(this.store.work.entries);
      this.#future = [];
      this.store.update({ entries });
    }
    return this.show();
  }

  async #travel(from: Entries[], to: Entries[]): Promise<void> {
    const entries = from.pop();
    if (entries === undefined) return;
    to.push(this.store.work.entries);
    this.store.update({ entries });
    await this.show();
  }

  #findHint(): Promise<boolean> {
    return this.stage.run("Looking for the easiest step…", async () => {
      const { status, step } = await this.stage.engine.ask("hint", { entries: this.store.work.entries });
      this.stage.say(step?.text ?? NO_HINT[status] ?? "No step was found.", status === "mistake" ? "warning" : "plain");
      this.#offer(step);
      if (!step) return;
      this.#board.deselect();
      // Where the model's own picture cannot be written on, the answer sheet stays.
      const isWritable = step.picture.panels.some((panel) => "places" in panel && panel.places.length > 0);
      this.#board.show(isWritable ? step.picture.panels : this.#sheet, step.keys);
      this.stage.drew(step.picture);
    });
  }

  #offer(hint: Hint | undefined): void {
    this.#hint = hint;
    this.#follow.hidden = !hint;
    this.#chain.replaceChildren(...(hint?.chain ?? []).map((line) => make("li", {}, line)));
  }
}
