// Takes in links and files, however they arrive.

import type { Engine } from "../engine/engine";
import { decode, toCharacters } from "./bytes";
import { fromLink, isWorkLink } from "./link";
import type { Store } from "./store";
import { newWork, UNNAMED } from "./work";

const MOST_FILE_BYTES = 8 << 20;
/** These are never puzzles by themselves. */
const DATA = /\.(csv|tsv|json)$/i;

export class Opener {
  constructor(
    private readonly store: Store,
    private readonly engine: Engine,
  ) {}

  /** Opens a playground link or a puzzle link. Returns false for any other text. */
  async openLink(text: string): Promise<boolean> {
    if (!isWorkLink(text)) return this.#import("link", text);
    this.store.open(await fromLink(text));
    return true;
  }

  /** Returns the names of those that were added as data, but that the source does not read. */
  async openFiles(dropped: File[]): Promise<string[]> {
    const files = await Promise.all(dropped.map(read));
    const texts = [this.store.work.source, ...files.filter(isModel).map(({ contents }) => decode(contents))];
    const main = files.filter(isModel).find(({ name }) => !texts.some((text) => names(text, name)));
    if (main) this.#openModel(stem(main.name), decode(main.contents));
    const unread: string[] = [];
    for (const { name, contents } of files.filter((file) => file !== main)) {
      if (!DATA.test(name) && (await this.#import(name, decode(contents)))) continue;
      this.store.update({ files: { ...this.store.work.files, [name]: contents } });
      if (!isModel({ name }) && !(await this.#connect(name))) unread.push(name);
    }
    return unread;
  }

  /** Makes a parameter read a file. */
  async assign(parameter: string, file: string): Promise<void> {
    this.store.update({ source: await this.engine.ask("setParameter", { name: parameter, value: `read("${file}")` }) });
  }

  /** It keeps the files that it names, which may have been dropped first. */
  #openModel(name: string, source: string): void {
    const kept = Object.entries(this.store.work.files).filter(([file]) => names(source, file));
    this.store.open(newWork(name, source, Object.fromEntries(kept)));
  }

  async #import(name: string, contents: string): Promise<boolean> {
    const imported = await this.engine.ask("import", { name, contents });
    if (!imported) return false;
    const genre = /^use (\w+)/m.exec(imported.source)?.[1] ?? UNNAMED;
    this.store.open(newWork(genre, imported.source, {}, "play"), imported.notes.join(" "));
    return true;
  }

  /** A file that the source does not name yet goes to the parameter that is called like it. */
  async #connect(file: string): Promise<boolean> {
    if (names(this.store.work.source, file)) return true;
    const parameters = await this.engine.ask("parameters", {}).catch(() => []);
    const parameter = parameters.find(({ name }) => name.toLowerCase() === stem(file).toLowerCase());
    if (parameter) await this.assign(parameter.name, file);
    return parameter !== undefined;
  }
}

async function read(file: File): Promise<{ name: string; contents: string }> {
  if (file.size > MOST_FILE_BYTES) {
    throw new Error(`${file.name} is larger than the playground's limit of ${MOST_FILE_BYTES >> 20} MB.`);
  }
  // The name must be able to stand between quotes in the source.
  const name = file.name.replace(/["{}\\\p{Cc}]/gu, "_");
  return { name, contents: toCharacters(new Uint8Array(await file.arrayBuffer())) };
}

function isModel({ name }: { name: string }): boolean {
  return /\.csp$/i.test(name);
}

function stem(name: string): string {
  return name.replace(/\.[^.]*$/, "");
}

function names(source: string, file: string): boolean {
  return source.includes(`"${file}"`) || source.includes(`/${file}"`);
}
