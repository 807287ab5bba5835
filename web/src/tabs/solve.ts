// Solving, stepping through solutions, counting and checking.

import { showPanels } from "../board/picture";
import type { Batch, Picture, Progress, Solved, Verdict } from "../engine/protocol";
import { button, element } from "../page/dom";
import type { Stage, Tone } from "../page/stage";
import { counted, grouped } from "../page/words";
import type { Tab } from "./tab";

export const VERDICTS: Record<Verdict, [words: string, tone: Tone]> = {
  unique: ["Unique: exactly one solution.", "good"],
  multiple: ["Not unique: several solutions.", "warning"],
  none: ["No solution.", "bad"],
  unknown: ["Unknown: the search met a limit.", "warning"],
  invalid: ["Not a puzzle for these rules.", "bad"],
};

export class SolveTab implements Tab {
  readonly #output = element("solve-output", HTMLElement);
  readonly #previous = button("previous", () => this.#solve(this.#index - 1));
  readonly #next = button("next", () => this.#solve(this.#index + 1));
  #index = 0;

  constructor(private readonly stage: Stage) {
    button("solve", () => this.show());
    button("count", () => this.#count());
    button("check", () => this.check());
    button("marginals", () => this.#marginals());
  }

  show(): Promise<boolean> {
    this.#previous.disabled = this.#next.disabled = true;
    return this.#solve(0);
  }

  check(): Promise<boolean> {
    return this.stage.run("Checking…", async () => {
      const { verdict, picture } = await this.stage.engine.ask("check", {});
      // The first line is the verdict, which the status line has.
      const panels = picture.panels.slice(verdict === "multiple" ? 0 : 1);
      if (panels.length > 0) this.#draw({ ...picture, panels }, "The outcome of the check");
      this.stage.conclude(...VERDICTS[verdict]);
    });
  }

  /** Judges every puzzle in a file of clues. */
  batch(file: string): Promise<boolean> {
    return this.stage.run(`Checking ${file}…`, async () => {
      const { counts, faulty } = await this.stage.engine.ask("batch", { file });
      const total = Object.values(counts).reduce((sum, count) => sum + count, 0);
      const parts = Object.entries(counts).map(([verdict, count]) => `${grouped(count)} ${verdict}`);
      this.stage.conclude(`${counted(total, "puzzle")}: ${parts.join(", ")}.`, faulty.length ? "warning" : "good");
      showPanels(this.#output, faulty.map(describe), file);
      this.stage.drew(undefined);
    });
  }

  #draw(picture: Picture, label: string): void {
    showPanels(this.#output, picture.panels, label);
    this.stage.drew(picture);
  }

  #solve(index: number): Promise<boolean> {
    let shown: Picture | undefined;
    const follow = ({ picture, isSolution, bound }: Progress): void => {
      if (picture && picture !== shown) this.#draw((shown = picture), isSolution ? "A solution" : "The puzzle");
      if (isSolution) this.stage.report(`A better solution may exist${bound ? `, but none beyond ${bound}` : ""}.`);
    };
    return this.stage.run("Solving…", async () => {
      const solved = await this.stage.engine.ask("solve", { index }, follow);
      this.stage.conclude(...summary(solved));
      this.#draw(solved.picture, solved.status === "none" ? "The puzzle" : "A solution");
      if (solved.status !== "solved") return;
      this.#index = solved.index;
      this.#previous.disabled = solved.index === 0;
      this.#next.disabled = solved.index + 1 === solved.total;
    });
  }

  #count(): Promise<boolean> {
    return this.stage.run("Counting…", async () => {
      const count = await this.stage.engine.ask("count", {}, ({ done = 0 }) => this.stage.advance(done));
      this.stage.conclude(`${counted(count, "solution")}.`, "good");
    });
  }

  #marginals(): Promise<boolean> {
    return this.stage.run("Counting…", async () => {
      this.#draw(
        await this.stage.engine.ask("marginals", {}, ({ done = 0 }) => this.stage.advance(done)),
        "A heat map",
      );
      this.stage.conclude("The share of all solutions that has each value.");
    });
  }
}

function summary(solved: Solved): [string, Tone] {
  switch (solved.status) {
    case "optimal":
      return ["This is optimal.", "good"];
    case "none":
      return [["No solution. Check shows why.", ...solved.advice].join("\n"), "warning"];
    case "solved":
      if (solved.total === 1) return ["This is the only solution.", "good"];
      return [`Solution ${grouped(solved.index + 1)}${solved.total ? ` of ${grouped(solved.total)}` : ""}.`, "good"];
  }
}

function describe({ line, verdict, error }: Batch["faulty"][number]): { text: string } {
  return { text: `Line ${line}. ${error ?? VERDICTS[verdict][0]}` };
}
