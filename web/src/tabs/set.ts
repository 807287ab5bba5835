// Setting: clues are written on the board and so into the source, and each change gets its verdict.

import { Board } from "../board/board";
import type { Editor } from "../editor/editor";
import { button, element } from "../page/dom";
import type { Stage } from "../page/stage";
import type { Store } from "../work/store";
import { VERDICTS } from "./solve";
import type { Tab } from "./tab";

const NO_FIELDS = "These rules have no grid of clues to write on.";

export class SetTab implements Tab {
  readonly #board = new Board(element("set-board", HTMLElement), {
    write: (key, text) => this.#write(key, text),
    undo: () => this.#change(() => this.editor.undo()),
    redo: () => this.#change(() => this.editor.redo()),
  });
  readonly #undo = button("set-undo", () => this.#board.inTurn(() => this.#change(() => this.editor.undo())));
  readonly #redo = button("set-redo", () => this.#board.inTurn(() => this.#change(() => this.editor.redo())));
  #drawn: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly stage: Stage,
    private readonly store: Store,
    private readonly editor: Editor,
  ) {}

  /** It ends once the board is drawn. The verdict may take long, and the next clue cuts it short. */
  show(): Promise<unknown> {
    this.#undo.disabled = !this.editor.canUndo;
    this.#redo.disabled = !this.editor.canRedo;
    return (this.#drawn = new Promise((drawn) => {
      const work = async (): Promise<void> => {
        const picture = await this.stage.engine.ask("clueSheet", {});
        this.#board.show(picture.panels);
        this.stage.drew(picture);
        drawn(true);
        const [words, tone] = VERDICTS[await this.stage.engine.ask("verdict", {})];
        this.stage.conclude(this.#board.isEmpty ? `${words} ${NO_FIELDS}` : words, tone);
      };
      void this.stage.run("Looking for a second solution…", work).then(drawn);
    }));
  }

  reset(): void {
    this.#board.deselect();
  }

  async #write(key: string, text: string): Promise<void> {
    let { source } = this.store.work;
    const isWritten = await this.stage.run("Writing…", async () => {
      source = await this.stage.engine.ask("setClue", { key, text });
    });
    if (isWritten) await this.#change(() => this.store.update({ source }));
  }

  /** A change to the source has the tab shown again, which the next move must wait for. */
  #change(change: () => void): Promise<unknown> {
    change();
    return this.#drawn;
  }
}
