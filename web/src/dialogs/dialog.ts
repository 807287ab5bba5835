import { element } from "../page/dom";

/** The page's dialog with this id. Its button or a click beside it closes it. */
export function dialog(id: string): HTMLDialogElement {
  const found = element(id, HTMLDialogElement);
  found.querySelector(".close")?.addEventListener("click", () => found.close());
  found.addEventListener("mousedown", ({ target }) => {
    if (target === found) found.close();
  });
  return found;
}
