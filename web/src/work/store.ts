// The current work, kept across reloads.

import { notify } from "../page/notice";
import { newWork, parseWork, UNNAMED, type Work } from "./work";

const CURRENT = "csp-work";
const PREVIOUS = "csp-previous-work";

/** `typing` will soon be followed by more; `opening` replaces the whole work. */
export type Cause = "typing" | "command" | "opening";
type Listener = (work: Work, before: Work, cause: Cause) => void;

export class Store {
  #work = newWork(UNNAMED, "");
  #previous = load(PREVIOUS);
  /** Whether the work holds anything that opening it again would not bring back. */
  #isOwn = false;
  #hasWarned = false;
  readonly #listeners: Listener[] = [];

  get work(): Work {
    return this.#work;
  }

  /** The last work of one's own that something else replaced. */
  get previous(): Work | undefined {
    return this.#previous;
  }

  subscribe(listener: Listener): void {
    this.#listeners.push(listener);
  }

  /** Brings back the work of the last visit, if there is any. */
  restore(): boolean {
    const saved = load(CURRENT);
    if (saved) this.#change(saved, "opening");
    return (this.#isOwn = saved !== undefined);
  }

  update(changes: Partial<Work>, cause: Cause = "command"): void {
    this.#isOwn ||= Object.keys(changes).some((key) => key !== "tab");
    this.#change({ ...this.#work, ...changes }, cause);
  }

  /** Replaces the work, and offers the way back. */
  open(work: Work, remark = ""): void {
    const replaced = this.#isOwn && this.#work.source !== work.source ? this.#work : undefined;
    if (replaced) this.#save(PREVIOUS, (this.#previous = replaced));
    this.#isOwn = false;
    this.#change(work, "opening");
    if (replaced) notify(`This replaced your work. ${remark}`, { label: "Go back", action: () => this.reopen() });
    else if (remark) notify(remark);
  }

  reopen(): void {
    if (this.#previous) this.open(this.#previous);
    this.#isOwn = true;
  }

  #change(work: Work, cause: Cause): void {
    const before = this.#work;
    this.#save(CURRENT, (this.#work = work));
    for (const listener of this.#listeners) listener(work, before, cause);
  }

  /** A browser tab has its own copy, so that two do not take each other's work on a reload. */
  #save(key: string, work: Work): void {
    try {
      const json = JSON.stringify(work);
      sessionStorage.setItem(key, json);
      localStorage.setItem(key, json);
    } catch {
      if (!this.#hasWarned) notify("The browser will not store this work. Download it to keep it.");
      this.#hasWarned = true;
    }
  }
}

function load(key: string): Work | undefined {
  try {
    const json = sessionStorage.getItem(key) ?? localStorage.getItem(key);
    return json === null ? undefined : parseWork(json);
  } catch {
    return undefined;
  }
}
