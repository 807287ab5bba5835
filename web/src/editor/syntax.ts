// Colours for the source. They come from the grammar that other editors use, so no second list of words is kept.

import { HighlightStyle, StreamLanguage, type StringStream, syntaxHighlighting } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { tags } from "@lezer/highlight";

import grammar from "../../../grammar/csp.tmLanguage.json";

/** The part of TextMate's format that the grammar uses. */
interface Pattern {
  name?: string;
  match?: string;
  begin?: string;
  end?: string;
  patterns?: Pattern[];
}

interface Rule {
  start: RegExp;
  token: string | null;
  /** The rules that hold from here on. */
  next?: Rule[];
}

/** By how a scope's name begins. */
const TOKENS = Object.entries({
  comment: "comment",
  string: "string",
  constant: "literal",
  entity: "variableName.function",
  punctuation: "punctuation",
  "keyword.operator.csp": "operator",
  "meta.block": null,
});

function compile(patterns: Pattern[], rules: Rule[] = []): Rule[] {
  for (const { name = "", match, begin, end, patterns: inner = [] } of patterns) {
    const [, token] = TOKENS.find(([scope]) => name.startsWith(scope)) ?? ["", "keyword"];
    const next = end ? compile(inner, [{ start: new RegExp(end, "y"), token, next: rules }]) : undefined;
    rules.push({ start: new RegExp(match ?? begin ?? "", "y"), token, next });
  }
  return rules;
}

function token(stream: StringStream, state: { rules: Rule[] }): string | null {
  for (const rule of state.rules) {
    // The patterns look behind themselves, so they are given the whole line.
    rule.start.lastIndex = stream.pos;
    if (!rule.start.test(stream.string)) continue;
    stream.pos = rule.start.lastIndex;
    state.rules = rule.next ?? state.rules;
    return rule.token;
  }
  if (!stream.match(/^[\p{L}\p{N}_]+/u)) stream.next();
  return null;
}

const RULES = compile(grammar.patterns);

export const syntax: Extension = [
  StreamLanguage.define({
    startState: () => ({ rules: RULES }),
    copyState: ({ rules }) => ({ rules }),
    token,
    languageData: { commentTokens: { line: "#" }, closeBrackets: { brackets: ["(", "[", "{", '"'] } },
  }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: [tags.comment, tags.punctuation], color: "var(--quiet)" },
      { tag: tags.keyword, color: "var(--keyword)" },
      { tag: tags.string, color: "var(--good)" },
      { tag: tags.literal, color: "var(--literal)" },
      { tag: tags.function(tags.variableName), color: "var(--accent)" },
    ]),
  ),
];
