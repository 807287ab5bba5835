// The ways in for links and files: the dialog, the address, pasting and dropping.

import { button, element, onSubmit, takesText } from "../page/dom";
import { complain } from "../page/notice";
import { messageOf, titled } from "../page/words";
import { isWorkLink } from "../work/link";
import type { Opener } from "../work/opener";
import type { Store } from "../work/store";
import { dialog } from "./dialog";

const NOT_A_LINK = "This is not a link from puzz.link, f-puzzles or this playground, nor a game id of Tatham's.";

export class OpenDialog {
  readonly #dialog = dialog("open");
  readonly #link = element("open-link", HTMLInputElement);
  readonly #fault = element("open-fault", HTMLElement);
  readonly #reopen = button("reopen", () => {
    this.#dialog.close();
    this.store.reopen();
  });

  /** `onUnread` gets a file that was added, but that nothing reads. */
  constructor(
    private readonly store: Store,
    private readonly opener: Opener,
    private readonly onUnread: (file: string) => Promise<void>,
  ) {
    const chooser = element("file-chooser", HTMLInputElement);
    for (const id of ["choose-files", "add-file"]) button(id, () => chooser.click());
    chooser.addEventListener("change", () => {
      this.#take([...(chooser.files ?? [])]).catch(complain);
      chooser.value = "";
    });
    onSubmit(element("open-form", HTMLFormElement), () => this.#submit());
    addEventListener("hashchange", () => void this.followAddress());
    addEventListener("paste", ({ target, clipboardData }) => {
      if (!takesText(target)) opener.openLink(clipboardData?.getData("text") ?? "").catch(complain);
    });
    this.#acceptDrops();
  }

  open(): void {
    const { previous } = this.store;
    this.#link.value = this.#fault.textContent = "";
    this.#reopen.hidden = !previous;
    this.#reopen.textContent = `Go back to ${titled(previous?.name ?? "")}`;
    this.#dialog.showModal();
    this.#link.focus();
  }

  /** Opens the work in the page's address, and takes it out, so that a reload keeps later changes. */
  async followAddress(): Promise<boolean> {
    const { hash, pathname, search } = location;
    if (!isWorkLink(hash)) return false;
    history.replaceState(null, "", pathname + search);
    return this.opener.openLink(hash).catch((fault: unknown) => {
      complain(fault);
      return false;
    });
  }

  async #submit(): Promise<void> {
    try {
      if (await this.opener.openLink(this.#link.value)) this.#dialog.close();
      else this.#fault.textContent = NOT_A_LINK;
    } catch (fault) {
      this.#fault.textContent = messageOf(fault);
    }
  }

  async #take(files: File[]): Promise<void> {
    this.#dialog.close();
    const [unread] = await this.opener.openFiles(files);
    if (unread !== undefined) await this.onUnread(unread);
  }

  /** The page takes a drop before the editor can, which would paste the file's text. */
  #acceptDrops(): void {
    const onDrag = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      document.body.classList.toggle("dropping", event.type === "dragover");
      if (event.type === "drop") this.#take([...event.dataTransfer.files]).catch(complain);
    };
    for (const type of ["dragover", "dragleave", "drop"] as const) addEventListener(type, onDrag, { capture: true });
  }
}
