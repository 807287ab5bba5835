// All that a person has made: what is saved, and what a link shares.

import type { Entries, Files, Project } from "../engine/protocol";

export const TABS = ["solve", "play", "set", "watch"] as const;
export type TabName = (typeof TABS)[number];

export const UNNAMED = "puzzle";
export const NO_ENTRIES: Entries = "{}";

export interface Work extends Project {
  /** What downloads are called. */
  name: string;
  entries: Entries;
  tab: TabName;
}

export function newWork(name: string, source: string, files: Files = {}, tab: TabName = "solve"): Work {
  // The editor counts a line's end as one character.
  return { name, source: source.replace(/\r\n?/g, "\n"), files, entries: NO_ENTRIES, tab };
}

/** Reads JSON that anyone may have written. */
export function parseWork(json: string): Work {
  const { name, source, files, entries, tab } = JSON.parse(json) as Record<string, unknown>;
  const isFiles = (value: unknown): value is Files =>
    value instanceof Object && !Array.isArray(value) && Object.values(value).every((file) => typeof file === "string");
  if (typeof name !== "string" || typeof source !== "string" || typeof entries !== "string" || !isFiles(files)) {
    throw new TypeError("this is not work from the playground");
  }
  return { ...newWork(name, source, files), entries, tab: TABS.find((known) => known === tab) ?? "solve" };
}
