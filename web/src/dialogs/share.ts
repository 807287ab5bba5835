// Links and downloads.

import type { Engine } from "../engine/engine";
import { button, download, element } from "../page/dom";
import type { Stage } from "../page/stage";
import { messageOf } from "../page/words";
import { toLink } from "../work/link";
import type { Store } from "../work/store";
import { dialog } from "./dialog";

/** Without it, Excel does not take a file for UTF-8. */
const BYTE_ORDER_MARK = "\ufeff";

export class ShareDialog {
  readonly #dialog = dialog("share");
  readonly #workLink = element("work-link", HTMLInputElement);
  readonly #puzzleLink = element("puzzle-link", HTMLInputElement);
  readonly #remark = element("share-remark", HTMLElement);
  readonly #svg = button("download-svg", () => this.#save("svg", this.stage.picture?.svg, "image/svg+xml"));
  readonly #csv = button("download-csv", () => this.#save("csv", BYTE_ORDER_MARK + (this.stage.picture?.csv ?? "")));

  constructor(
    private readonly stage: Stage,
    private readonly store: Store,
    private readonly engine: Engine,
  ) {
    button("download-csp", () => this.#save("csp", store.work.source));
    button("copy-work-link", () => this.#copy(this.#workLink));
    button("copy-puzzle-link", () => this.#copy(this.#puzzleLink));
  }

  async open(): Promise<void> {
    const row = element("puzzle-link-row", HTMLElement);
    this.#workLink.value = await toLink(this.store.work);
    this.#svg.disabled = !this.stage.picture;
    this.#csv.disabled = !this.stage.picture?.csv;
    this.#remark.textContent = "";
    row.hidden = true;
    this.#dialog.showModal();
    try {
      this.#puzzleLink.value = await this.engine.ask("link", {});
      row.hidden = false;
    } catch (fault) {
      this.#remark.textContent = `There is no link for other sites: ${messageOf(fault)}`;
    }
  }

  #save(extension: string, contents = "", type?: string): void {
    download(`${this.store.work.name}.${extension}`, contents, type);
  }

  async #copy(link: HTMLInputElement): Promise<void> {
    link.select();
    try {
      await navigator.clipboard.writeText(link.value);
      this.#remark.textContent = "Copied.";
    } catch {
      this.#remark.textContent = "The link is selected, and ready for you to copy.";
    }
  }
}
