// The data files: their list under the editor, and a dialog to read, change and use one.

import type { Engine } from "../engine/engine";
import { button, download, element, makeButton } from "../page/dom";
import { complain } from "../page/notice";
import { decode, encode, toBytes } from "../work/bytes";
import type { Opener } from "../work/opener";
import type { Store } from "../work/store";
import { dialog } from "./dialog";

/** A text box with more than this would freeze the page, so only the start is shown. */
const MOST_EDITED_CHARACTERS = 200_000;

export class FileDialog {
  readonly #dialog = dialog("file");
  readonly #text = element("file-text", HTMLTextAreaElement);
  readonly #parameter = element("file-parameter", HTMLSelectElement);
  #name = "";

  constructor(
    private readonly store: Store,
    private readonly engine: Engine,
    opener: Opener,
    batch: (file: string) => unknown,
  ) {
    const closing = (action: () => unknown) => () => {
      this.#dialog.close();
      action();
    };
    button(
      "file-assign",
      closing(() => opener.assign(this.#parameter.value, this.#name).catch(complain)),
    );
    button(
      "file-batch",
      closing(() => batch(this.#name)),
    );
    button(
      "file-remove",
      closing(() => this.#replace(undefined)),
    );
    button("file-download", () => download(this.#name, toBytes(store.work.files[this.#name] ?? "")));
    this.#text.addEventListener("input", () => this.#replace(encode(this.#text.value)));
    store.subscribe(({ files }, before) => {
      if (Object.keys(files).join("/") === Object.keys(before.files).join("/")) return;
      const chips = Object.keys(files).map((name) => makeButton(name, () => this.open(name)));
      element("files", HTMLElement).replaceChildren(...chips);
    });
  }

  async open(name: string): Promise<void> {
    const parameters = await this.engine.ask("parameters", {}).catch(() => []);
    const names = parameters.filter(({ value }) => value === null).map((parameter) => parameter.name);
    const text = decode(this.store.work.files[name] ?? "");
    element("file-title", HTMLElement).textContent = this.#name = name;
    element("file-use", HTMLElement).hidden = names.length === 0;
    element("file-batch", HTMLElement).hidden = !names.includes("clues");
    this.#parameter.replaceChildren(...names.map((own) => new Option(own)));
    this.#text.readOnly = text.length > MOST_EDITED_CHARACTERS;
    this.#text.value = this.#text.readOnly ? `${text.slice(0, MOST_EDITED_CHARACTERS)}…` : text;
    this.#dialog.showModal();
  }

  #replace(contents: string | undefined): void {
    const { files } = this.store.work;
    const others = Object.fromEntries(Object.entries(files).filter(([name]) => name !== this.#name));
    this.store.update({ files: contents === undefined ? others : { ...files, [this.#name]: contents } }, "typing");
  }
}
