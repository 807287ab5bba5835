// The one task that the page is showing: its engine, its status line and the Stop button.

import { Engine, Stopped } from "../engine/engine";
import type { Picture, Project } from "../engine/protocol";
import { button, element } from "./dom";
import { duration, messageOf } from "./words";

/** A quicker task does not announce itself, which would only flicker. */
const QUIET_MILLISECONDS = 150;
const STOPPED = "Stopped.";

export type Tone = "plain" | "good" | "warning" | "bad";

export class Stage {
  readonly engine: Engine;
  /** What a download would hold. */
  picture?: Picture;
  readonly #root = element("stage", HTMLElement);
  readonly #status = element("status", HTMLElement);
  readonly #time = element("time", HTMLElement);
  readonly #bar = element("progress", HTMLProgressElement);
  readonly #stop = button("stop", () => this.engine.stop());
  /** The latest task: when it began, and what to say if it is stopped. */
  #task = { start: 0, lastWords: "" };
  #isPlaying = false;

  constructor(project: () => Project) {
    this.engine = new Engine(project);
  }

  /** Runs a task in place of any that is running. Returns whether it ran to its end. */
  async run(activity: string, work: () => Promise<void>): Promise<boolean> {
    this.engine.stop();
    const task = (this.#task = { start: performance.now(), lastWords: STOPPED });
    const announcement = setTimeout(() => {
      if (this.#task === task && task.lastWords === STOPPED) this.#announce(activity);
    }, QUIET_MILLISECONDS);
    this.#root.ariaBusy = "true";
    this.#bar.removeAttribute("value");
    try {
      await work();
      return true;
    } catch (fault) {
      if (this.#task === task) this.#explain(fault);
      return false;
    } finally {
      clearTimeout(announcement);
      if (this.#task === task) this.#rest();
    }
  }

  say(text: string, tone: Tone = "plain"): void {
    // A screen reader would say the same words again.
    if (this.#status.textContent !== text) this.#status.textContent = text;
    this.#status.className = tone;
    this.#time.textContent = "";
  }

  /** Like `say`, with how long the task took. */
  conclude(text: string, tone: Tone = "plain"): void {
    this.say(text, tone);
    this.#time.textContent = duration(performance.now() - this.#task.start);
  }

  /** Says how far the task has come, in words that also hold if it is stopped. */
  report(text: string): void {
    this.#task.lastWords = `${STOPPED} ${text}`;
    this.#announce(`Searching… ${text}`);
  }

  advance(done: number): void {
    if (done > 0) this.#bar.value = done;
  }

  /** Fades what is shown, from a change to the puzzle until the next picture is drawn. */
  fade(): void {
    this.picture = undefined;
    this.#root.classList.add("stale");
  }

  /** Notes the picture that a tab has just drawn. */
  drew(picture: Picture | undefined): void {
    this.picture = picture;
    this.#root.classList.remove("stale");
  }

  /** Stop also ends an animation, between its tasks. */
  set isPlaying(isPlaying: boolean) {
    this.#isPlaying = isPlaying;
    this.#stop.disabled = !isPlaying && this.#bar.hidden === true;
  }

  #announce(activity: string): void {
    this.say(activity);
    this.#stop.disabled = this.#bar.hidden = false;
  }

  #rest(): void {
    this.#root.ariaBusy = "false";
    this.#bar.hidden = true;
    this.#stop.disabled = !this.#isPlaying;
  }

  #explain(fault: unknown): void {
    if (fault instanceof Stopped) this.conclude(this.#task.lastWords, "warning");
    else this.say(messageOf(fault), "bad");
  }
}
