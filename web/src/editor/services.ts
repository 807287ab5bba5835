// Diagnostics, completion and hover, from the same code as the language server.

import { autocompletion, type CompletionContext, type CompletionResult } from "@codemirror/autocomplete";
import { type Diagnostic, linter } from "@codemirror/lint";
import { type Extension, StateEffect, type Text } from "@codemirror/state";
import { type EditorView, hoverTooltip, type Tooltip, type ViewUpdate } from "@codemirror/view";

import type { Engine } from "../engine/engine";
import type { Position, Range } from "../engine/protocol";
import { make } from "../page/dom";

const LINT_MILLISECONDS = 350;
/** CodeMirror's icon for a kind of word, where its name differs. */
const ICONS: Record<string, string> = { parameter: "constant", member: "enum", field: "property", option: "property" };

/** Tells the editor that its text may now have other faults. */
export const filesChanged = StateEffect.define();

function positionAt(text: Text, offset: number): Position {
  const line = text.lineAt(offset);
  return { line: line.number - 1, character: offset - line.from };
}

function offsetsOf(text: Text, { start, end }: Range): { from: number; to: number } {
  const offsetAt = ({ line, character }: Position): number => {
    const { from, to } = text.line(Math.min(line + 1, text.lines));
    return Math.min(from + character, to);
  };
  return { from: offsetAt(start), to: offsetAt(end) };
}

function card(signature: string, ...paragraphs: (string | null)[]): HTMLElement {
  const prose = paragraphs.flatMap((paragraph) => (paragraph ? [make("p", {}, paragraph)] : []));
  return make("div", { className: "explanation" }, make("code", {}, signature), ...prose);
}

function needsRefresh({ transactions }: ViewUpdate): boolean {
  return transactions.some(({ effects }) => effects.some((effect) => effect.is(filesChanged)));
}

export function services(engine: Engine): Extension {
  async function diagnose({ state: { doc } }: EditorView): Promise<Diagnostic[]> {
    return (await engine.ask("diagnostics", {})).map(({ range, severity, message, help }) => ({
      ...offsetsOf(doc, range),
      severity: severity === "note" ? "info" : severity,
      message: help ? `${message}\n${help}` : message,
    }));
  }

  async function complete(context: CompletionContext): Promise<CompletionResult | null> {
    if (!context.explicit && !context.matchBefore(/(\p{L}[\p{L}\p{N}_]*|[\p{L})\]]\.)$/u)) return null;
    const { doc } = context.state;
    const { range, items } = await engine.ask("completions", { position: positionAt(doc, context.pos) });
    const options = items.map(({ label, kind, detail, docs }) => ({
      label,
      type: ICONS[kind] ?? kind,
      info: detail || docs ? () => card(detail, docs) : undefined,
    }));
    return { from: offsetsOf(doc, range).from, options, validFor: /^[\p{L}\p{N}_]*$/u };
  }

  async function explain({ state: { doc } }: EditorView, offset: number): Promise<Tooltip | null> {
    const hover = await engine.ask("hover", { position: positionAt(doc, offset) });
    if (!hover) return null;
    const { from, to } = offsetsOf(doc, hover.range);
    return { pos: from, end: to, above: true, create: () => ({ dom: card(hover.signature, hover.shape, hover.docs) }) };
  }

  return [
    linter(diagnose, { delay: LINT_MILLISECONDS, needsRefresh }),
    autocompletion({ override: [complete] }),
    hoverTooltip(explain),
  ];
}
