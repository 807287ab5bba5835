// The source, in CodeMirror. Every change to it goes through the editor's history, so all can be undone.

import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import * as commands from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { lintKeymap } from "@codemirror/lint";
import { Annotation, type ChangeSpec, EditorState, type Extension } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers, type ViewUpdate } from "@codemirror/view";

import type { Engine } from "../engine/engine";
import { button, element } from "../page/dom";
import { complain } from "../page/notice";
import type { Opener } from "../work/opener";
import type { Store } from "../work/store";
import { UNNAMED } from "../work/work";
import { filesChanged, services } from "./services";
import { syntax } from "./syntax";

/** Text whose first word has a colon or a slash in it. */
const MAYBE_LINK = /^\s*\S+[:/]/;
/** Marks a change that the store has already. */
const fromStore = Annotation.define<true>();

export class Editor {
  readonly #view = new EditorView({ parent: element("editor", HTMLElement) });

  constructor(
    private readonly store: Store,
    private readonly engine: Engine,
    private readonly opener: Opener,
  ) {
    const extensions = this.#extensions();
    store.subscribe(({ source, files }, before, cause) => {
      if (cause === "opening") this.#view.setState(EditorState.create({ doc: source, extensions }));
      else if (source !== before.source) this.#follow(source);
      else if (files !== before.files) this.#view.dispatch({ effects: filesChanged.of(null) });
    });
    button("format", () => this.#format().catch(complain));
  }

  get canUndo(): boolean {
    return commands.undoDepth(this.#view.state) > 0;
  }

  get canRedo(): boolean {
    return commands.redoDepth(this.#view.state) > 0;
  }

  undo(): void {
    commands.undo(this.#view);
  }

  redo(): void {
    commands.redo(this.#view);
  }

  #extensions(): Extension {
    return [
      lineNumbers(),
      highlightSpecialChars(),
      commands.history(),
      bracketMatching(),
      closeBrackets(),
      syntax,
      services(this.engine),
      keymap.of([...closeBracketsKeymap, ...commands.defaultKeymap, ...commands.historyKeymap, ...lintKeymap]),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "Rules and clues" }),
      EditorView.domEventHandlers({ paste: (event) => this.#onPaste(event) }),
      EditorView.updateListener.of((update) => this.#tellStore(update)),
    ];
  }

  /** Outside a comment or a string, a link is opened. Only the library knows one, so the paste waits for it. */
  #onPaste({ clipboardData }: ClipboardEvent): boolean {
    const { state } = this.#view;
    const [{ from }, text] = [state.selection.main, clipboardData?.getData("text") ?? ""];
    if (!MAYBE_LINK.test(text) || /[#"]/.test(state.sliceDoc(state.doc.lineAt(from).from, from))) return false;
    const paste = (): void => this.#view.dispatch(this.#view.state.replaceSelection(text));
    this.opener.openLink(text).then((isLink) => {
      if (!isLink) paste();
    }, complain);
    return true;
  }

  #tellStore({ docChanged, changes, transactions, startState, state }: ViewUpdate): void {
    if (!docChanged || transactions.every((transaction) => transaction.annotation(fromStore))) return;
    const isUndoing = transactions.some((own) => own.isUserEvent("undo") || own.isUserEvent("redo"));
    // Once all the text is replaced, it is no longer the genre that was opened.
    let { name } = this.store.work;
    changes.iterChangedRanges((from, to) => {
      if (to - from === startState.doc.length) name = UNNAMED;
    });
    this.store.update({ name, source: state.doc.toString() }, isUndoing ? "command" : "typing");
  }

  #follow(source: string): void {
    const text = this.#view.state.doc.toString();
    if (source === text) return;
    const annotations = [fromStore.of(true), commands.isolateHistory.of("full")];
    this.#view.dispatch({ changes: difference(text, source), annotations });
  }

  async #format(): Promise<void> {
    const { source } = this.store.work;
    const formatted = await this.engine.ask("format", {});
    if (this.store.work.source === source) this.store.update({ source: formatted });
  }
}

/** The least that must be replaced, so that the cursor and the scrolling stay where they are. */
function difference(before: string, after: string): ChangeSpec {
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before[head] === after[head]) head++;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return { from: head, to: before.length - tail, insert: after.slice(head, after.length - tail) };
}
