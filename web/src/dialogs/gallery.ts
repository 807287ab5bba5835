// Every bundled genre, with its picture and its rules.

import { panelElements } from "../board/picture";
import { Engine } from "../engine/engine";
import type { Genre } from "../engine/protocol";
import { element, make } from "../page/dom";
import { counted, messageOf, titled } from "../page/words";
import type { Store } from "../work/store";
import { newWork } from "../work/work";
import { dialog } from "./dialog";

const OTHERS = "classics and planning";
/** These stand apart at the top, to show the range of what follows. */
const FIRST = "to begin with";
const SAMPLES = [
  "eight_queens",
  "killer",
  "map_colouring",
  "masyu",
  "nonogram",
  "roster",
  "slitherlink",
  "sudoku",
  "zebra",
];

interface Card {
  genre: Genre;
  root: HTMLElement;
  thumbnail: HTMLElement;
}

export class Gallery {
  readonly #dialog = dialog("gallery");
  readonly #search = element("gallery-search", HTMLInputElement);
  readonly #list = element("gallery-list", HTMLElement);
  /** Its own worker, so that drawing holds up nothing else. */
  readonly #engine = new Engine();
  #cards: Card[] = [];
  /** The cards that are in sight, and have no picture yet. */
  readonly #waiting = new Set<Card>();
  #isDrawing = false;

  constructor(private readonly store: Store) {
    this.#search.addEventListener("input", () => this.#filter());
    this.#search.addEventListener("keydown", (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      this.#list.querySelector("button")?.click();
    });
  }

  async open(): Promise<void> {
    if (this.#cards.length === 0)
      this.#cards = (await this.#engine.ask("genres", {})).map((genre) => this.#card(genre));
    this.#filter();
    this.#dialog.showModal();
    this.#search.select();
  }

  #card(genre: Genre): Card {
    const thumbnail = make("span", { className: "thumbnail", ariaHidden: "true" });
    const rules = genre.rules
      .replace(/ ?(In the file: .*)?Family: [^.]*\./, "")
      .replace(/^[^:.]*: (.)/, (_, first: string) => titled(first));
    const choose = (): void => {
      this.#dialog.close();
      this.store.open(newWork(genre.name, genre.source, genre.files, this.store.work.tab));
    };
    const words = [make("strong", {}, titled(genre.name)), make("span", { className: "quiet" }, rules)];
    const card = {
      genre,
      thumbnail,
      root: make("button", { className: "card", onclick: choose }, thumbnail, ...words),
    };
    const notice = (changes: IntersectionObserverEntry[]): void => {
      if (changes.at(-1)?.isIntersecting && !thumbnail.hasChildNodes()) this.#waiting.add(card);
      else this.#waiting.delete(card);
      void this.#drawWaiting();
    };
    new IntersectionObserver(notice, { root: this.#list, rootMargin: "300px" }).observe(card.root);
    return card;
  }

  #uppermost(): Card | undefined {
    return [...this.#waiting].sort((one, other) => one.root.offsetTop - other.root.offsetTop)[0];
  }

  async #drawWaiting(): Promise<void> {
    if (this.#isDrawing) return;
    this.#isDrawing = true;
    for (let card; (card = this.#uppermost());) {
      const panels = await this.#engine.ask("preview", { genre: card.genre.name }).then(
        (picture) => picture.panels,
        (fault: unknown) => [{ text: messageOf(fault) }],
      );
      const picture = panels.find((panel) => "svg" in panel);
      card.thumbnail.replaceChildren(...panelElements(picture ? [picture] : panels, ""));
      this.#waiting.delete(card);
    }
    this.#isDrawing = false;
  }

  /** With a search, the genres that are named so come first. Without one, they stand in families. */
  #filter(): void {
    const words = this.#search.value
      .toLowerCase()
      .split(/[\s_]+/)
      .filter(Boolean);
    const mentions = (text: string): boolean => words.every((word) => text.toLowerCase().includes(word));
    const found = this.#cards.filter(({ genre }) => mentions(`${genre.name} ${genre.rules} ${genre.family ?? OTHERS}`));
    const rank = ({ genre: { name } }: Card): number => (mentions(name) ? name.length : Number.MAX_SAFE_INTEGER);
    const families = [...new Set(found.flatMap(({ genre }) => genre.family ?? []))].sort();
    const section = (heading: string, cards: Card[]): HTMLElement[] => [
      make("h3", {}, heading),
      make("div", { className: "cards" }, ...cards.map(({ root }) => root)),
    ];
    const shelfOf = ({ name, family }: Genre): string => (SAMPLES.includes(name) ? FIRST : (family ?? OTHERS));
    const members = (shelf: string): Card[] => found.filter(({ genre }) => shelfOf(genre) === shelf);
    this.#list.replaceChildren(
      ...(words.length > 0
        ? section(
            counted(found.length, "genre"),
            found.sort((one, other) => rank(one) - rank(other)),
          )
        : [FIRST, ...families, OTHERS].flatMap((shelf) => section(titled(shelf), members(shelf)))),
    );
    this.#list.scrollTop = 0;
  }
}
