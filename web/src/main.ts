// Puts the page together.

import { FileDialog } from "./dialogs/file";
import { Gallery } from "./dialogs/gallery";
import { GenerateDialog } from "./dialogs/generate";
import { OpenDialog } from "./dialogs/open";
import { ShareDialog } from "./dialogs/share";
import { Editor } from "./editor/editor";
import { ParameterBar } from "./editor/parameters";
import { Engine } from "./engine/engine";
import { button, element } from "./page/dom";
import { complain } from "./page/notice";
import { Stage } from "./page/stage";
import { titled } from "./page/words";
import { PlayTab } from "./tabs/play";
import { SetTab } from "./tabs/set";
import { SolveTab } from "./tabs/solve";
import { connectTabs } from "./tabs/tabs";
import { WatchTab } from "./tabs/watch";
import { Opener } from "./work/opener";
import { Store } from "./work/store";
import { newWork } from "./work/work";

import queens from "../../puzzles/eight_queens.csp";

const store = new Store();
const stage = new Stage(() => store.work);
/** Reads and rewrites the source. It never searches, so it answers while the stage's engine is busy. */
const reader = new Engine(() => store.work);
const opener = new Opener(store, reader);

const editor = new Editor(store, reader, opener);
const parameters = new ParameterBar(store, reader);
const solve = new SolveTab(stage);
const tabs = {
  solve,
  play: new PlayTab(stage, store),
  set: new SetTab(stage, store, editor),
  watch: new WatchTab(stage),
};
connectTabs(tabs, store, stage);

/** Shows a report in the first tab. */
function report(make: () => unknown): void {
  store.update({ tab: "solve" });
  make();
}

const gallery = new Gallery(store);
const fileDialog = new FileDialog(store, reader, opener, (file) => report(() => solve.batch(file)));
const openDialog = new OpenDialog(store, opener, (file) => fileDialog.open(file));
const shareDialog = new ShareDialog(stage, store, reader);
const generateDialog = new GenerateDialog(stage, store);
button("show-gallery", () => gallery.open().catch(complain));
button("show-open", () => openDialog.open());
button("show-share", () => shareDialog.open().catch(complain));
for (const id of ["play-generate", "set-generate"]) button(id, () => generateDialog.open());
button("explain", () => report(() => solve.check()));

store.subscribe(({ name, source }, before) => {
  element("title", HTMLElement).textContent = titled(name);
  document.title = `${titled(name)} · csp playground`;
  if (source !== before.source) void parameters.refresh();
});

store.restore();
if (!(await openDialog.followAddress()) && store.work.source === "") store.open(newWork("eight_queens", queens));
