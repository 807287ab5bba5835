// Watching a search: stepping, playing and rewinding it, and comparing it with another.

import { showPanels } from "../board/picture";
import type { Moment } from "../engine/protocol";
import { button, element } from "../page/dom";
import type { Stage } from "../page/stage";
import { grouped } from "../page/words";
import { AlgorithmChoice } from "./algorithm";
import { comparison } from "./comparison";
import { showDomains } from "./domains";
import type { Tab } from "./tab";
import { showTree } from "./tree";

export class WatchTab implements Tab {
  readonly #watched = new AlgorithmChoice(element("watched", HTMLElement), "forward", () => this.show());
  readonly #rival = new AlgorithmChoice(element("rival", HTMLElement), "backtrack", () =>
    this.#table.replaceChildren(),
  );
  readonly #all = element("all-solutions", HTMLInputElement);
  readonly #slider = element("step", HTMLInputElement);
  readonly #speed = element("speed", HTMLSelectElement);
  readonly #table = element("comparison", HTMLElement);
  readonly #play = button("play-search", () => (this.#isPlaying ? this.pause() : this.#resume()));
  /** The step that is asked for, which the picture catches up with, and the last there is. */
  #wanted = 0;
  #last = 0;
  #seekers = 0;
  #isPlaying = false;
  #timer?: number;

  constructor(private readonly stage: Stage) {
    const jump = (step: () => number) => () => {
      this.pause();
      void this.#seek(step());
    };
    button(
      "rewind",
      jump(() => 0),
    );
    button(
      "step-back",
      jump(() => this.#wanted - 1),
    );
    button(
      "step-forward",
      jump(() => this.#wanted + 1),
    );
    button(
      "to-end",
      jump(() => this.#last),
    );
    this.#slider.addEventListener(
      "input",
      jump(() => this.#slider.valueAsNumber),
    );
    button("compare", () => this.#compare());
    button("stop", () => this.pause());
  }

  show(): Promise<unknown> {
    this.pause();
    this.#table.replaceChildren();
    this.#wanted = 0;
    return this.#catchUp();
  }

  pause(): void {
    clearTimeout(this.#timer);
    this.#setPlaying(false);
  }

  #setPlaying(isPlaying: boolean): void {
    this.#isPlaying = this.stage.isPlaying = isPlaying;
    this.#play.textContent = isPlaying ? "Pause" : "Play";
  }

  #resume(): void {
    this.#setPlaying(true);
    void this.#tick(this.#wanted === this.#last ? 0 : this.#wanted + 1);
  }

  async #tick(step: number): Promise<void> {
    const isShown = await this.#seek(step);
    if (!isShown || this.#wanted === this.#last) this.pause();
    clearTimeout(this.#timer);
    if (!this.#isPlaying) return;
    this.#timer = window.setTimeout(() => void this.#tick(this.#wanted + 1), 1000 / Number(this.#speed.value));
  }

  /** A slider asks for steps faster than they are drawn, so only the latest is fetched next. */
  async #seek(step: number): Promise<boolean> {
    this.#wanted = Math.max(0, Math.min(step, this.#last));
    return this.#seekers > 0 || this.#catchUp();
  }

  #catchUp(): Promise<boolean> {
    const algorithm = this.#watched.algorithm(this.#all.checked);
    return this.stage.run("Recording the search…", async () => {
      this.#seekers++;
      try {
        for (let step = -1; step !== this.#wanted;) {
          step = this.#wanted;
          this.#draw(await this.stage.engine.ask("moment", { algorithm, step }));
        }
      } finally {
        this.#seekers--;
      }
    });
  }

  #draw(moment: Moment): void {
    const { step, steps, isCut, event, board, tree } = moment;
    this.#last = Math.max(0, steps - 1);
    this.#slider.max = String(this.#last);
    this.#slider.valueAsNumber = this.#wanted;
    element("step-count", HTMLElement).textContent = `${grouped(step)} of ${grouped(this.#last)}${isCut ? "+" : ""}`;
    showPanels(element("watch-board", HTMLElement), board.panels, "The board at this step");
    showDomains(element("domains", HTMLElement), moment);
    showTree(element("tree", HTMLElement), tree);
    this.stage.drew({ panels: [], svg: tree });
    const ending = isCut && step === this.#last ? " The recording ends here, but the search would go on." : "";
    const tone = event?.event === "solution" ? "good" : event?.event === "dead_end" ? "warning" : "plain";
    this.stage.say((event?.text ?? "") + ending, tone);
  }

  #compare(): Promise<boolean> {
    this.pause();
    return this.stage.run("Running both searches…", async () => {
      const columns = [];
      for (const choice of [this.#watched, this.#rival]) {
        const algorithm = choice.algorithm(this.#all.checked);
        columns.push({ title: choice.title, effort: await this.stage.engine.ask("effort", { algorithm }) });
      }
      this.#table.replaceChildren(comparison(columns));
      this.#table.scrollIntoView({ block: "nearest" });
      this.stage.conclude(`Both searched for ${this.#all.checked ? "all solutions" : "the first solution"}.`);
    });
  }
}
