// A passing message at the foot of the page.

import { button, element, makeButton } from "./dom";
import { messageOf } from "./words";

const SHOWN_MILLISECONDS = 12_000;

const box = element("notice", HTMLDivElement);
let timer: number | undefined;

button("notice-close", dismiss);

function dismiss(): void {
  box.hidden = true;
}

export function notify(text: string, offer?: { label: string; action: () => unknown }): void {
  const accept = (): void => {
    dismiss();
    offer?.action();
  };
  element("notice-text", HTMLElement).textContent = text;
  element("notice-offer", HTMLElement).replaceChildren(...(offer ? [makeButton(offer.label, accept)] : []));
  box.hidden = false;
  clearTimeout(timer);
  timer = window.setTimeout(dismiss, SHOWN_MILLISECONDS);
}

export function complain(fault: unknown): void {
  notify(messageOf(fault));
}
