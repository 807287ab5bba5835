// Shows one tab at a time, and has it follow the work.

import { button, element } from "../page/dom";
import type { Stage } from "../page/stage";
import type { Store } from "../work/store";
import { type TabName, TABS } from "../work/work";
import type { Tab } from "./tab";

/** The picture follows typing after this pause. */
const TYPING_MILLISECONDS = 250;

export function connectTabs(tabs: Record<TabName, Tab>, store: Store, stage: Stage): void {
  const buttons = TABS.map((tab) => button(`tab-${tab}`, () => store.update({ tab })));
  let timer: number | undefined;

  element("tabs", HTMLElement).addEventListener("keydown", ({ key }) => {
    const step = { ArrowRight: 1, ArrowLeft: -1 }[key];
    const next = step && buttons.at((TABS.indexOf(store.work.tab) + step) % TABS.length);
    if (!next) return;
    next.focus();
    next.click();
  });

  store.subscribe(({ source, files, tab }, before, cause) => {
    const isSame = cause !== "opening" && source === before.source && files === before.files;
    if (isSame && tab === before.tab) return;
    tabs[before.tab].pause?.();
    if (cause === "opening") for (const name of TABS) tabs[name].reset?.();
    document.body.dataset.tab = tab;
    TABS.forEach((name, index) => {
      element(`panel-${name}`, HTMLElement).hidden = name !== tab;
      Object.assign(buttons[index] ?? {}, { ariaSelected: String(name === tab), tabIndex: name === tab ? 0 : -1 });
    });
    stage.fade();
    clearTimeout(timer);
    if (cause === "typing") timer = window.setTimeout(() => void tabs[tab].show(), TYPING_MILLISECONDS);
    else void tabs[tab].show();
  });
}
