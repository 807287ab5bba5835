// A picture that can be written on, by mouse, touch or keyboard. It knows no genre, only places and fields.

import type { Field, Panel, Place } from "../engine/protocol";
import { make, makeShape, takesText } from "../page/dom";
import { distance, neighbour, placeAt, type Point } from "./geometry";
import { Palette } from "./palette";
import { panelElements } from "./picture";
import { CROSS, isCycled, nextChoice, Typist } from "./typing";

const ARROWS: Record<string, Point> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};
/** The size of the ring at an edge or a point, and how near to one a drag must pass, as shares of a cell. */
const RING = 0.45;
const DRAG_REACH = 0.3;
const INSTRUCTIONS = "Board. Arrow keys move, typing or the space bar writes, and Backspace erases.";

export interface Writer {
  /** Writes in a field, and shows the board again. */
  write: (key: string, text: string) => Promise<unknown>;
  undo: () => Promise<unknown>;
  redo: () => Promise<unknown>;
}

interface Sheet {
  svg: SVGSVGElement;
  places: Place[];
}

/** A place by what stays the same when the board is drawn again. */
interface Spot {
  sheet: number;
  name: string;
}

/** A drag goes on writing what its first place got. */
interface Stroke {
  visited: Set<string>;
  text?: string;
}

export class Board {
  readonly #surface = make("div", { className: "pictures", role: "application", ariaLabel: INSTRUCTIONS, tabIndex: 0 });
  readonly #voice = make("span", { className: "unseen", ariaLive: "polite" });
  readonly #palette = new Palette(({ key }, text) => this.inTurn(() => this.writer.write(key, text)));
  readonly #typist = new Typist();
  #sheets: Sheet[] = [];
  #selected?: Spot;
  #stroke?: Stroke;
  #turns: Promise<unknown> = Promise.resolve();

  constructor(
    root: HTMLElement,
    private readonly writer: Writer,
  ) {
    root.append(this.#surface, this.#palette.root, this.#voice);
    root.addEventListener("keydown", (event) => this.#onShortcut(event));
    this.#surface.addEventListener("keydown", (event) => this.#onKey(event));
    this.#surface.addEventListener("pointerdown", (event) => this.#onPress(event));
    this.#surface.addEventListener("pointermove", (event) => this.#onDrag(event));
    this.#surface.addEventListener("pointerup", (event) => this.#onTap(event));
    this.#surface.addEventListener("contextmenu", (event) => event.preventDefault());
  }

  get isEmpty(): boolean {
    return this.#sheets.every(({ places }) => places.length === 0);
  }

  /** The fields with the keys in `lit` are ringed. */
  show(panels: Panel[], lit: string[] = []): void {
    const elements = panelElements(panels, "The board");
    this.#surface.replaceChildren(...elements);
    this.#sheets = panels.flatMap((panel, index) => {
      const svg = elements[index]?.querySelector("svg");
      return svg && "places" in panel ? [{ svg, places: panel.places }] : [];
    });
    for (const { svg, places } of this.#sheets) {
      const isLit = ({ fields }: Place): boolean => fields.some(({ key }) => lit.includes(key));
      svg.append(...places.filter(isLit).map((place) => ring(place, "lit")));
    }
    this.#select(this.#selected);
  }

  deselect(): void {
    this.#select(undefined);
  }

  /** Runs a move after the earlier ones, so that quick hands lose none. */
  inTurn(move: () => unknown): void {
    this.#turns = this.#turns.then(move).catch(reportError);
  }

  #placeOf(spot: Spot | undefined): Place | undefined {
    return spot && this.#sheets[spot.sheet]?.places.find(({ name }) => name === spot.name);
  }

  #select(spot: Spot | undefined): void {
    const place = this.#placeOf((this.#selected = spot));
    this.#surface.querySelector(".cursor")?.remove();
    if (spot && place) this.#sheets[spot.sheet]?.svg.append(ring(place, "cursor"));
    this.#palette.show(place);
    this.#voice.textContent = place
      ? `${place.name}: ${place.fields.map(({ text }) => text || "empty").join(", ")}`
      : "";
  }

  /** `choose` sees each field as the earlier moves have left it. The first that it has a text for gets that. */
  #write(spot: Spot | undefined, choose: (field: Field) => string | undefined): void {
    this.inTurn(() => {
      for (const field of this.#placeOf(spot)?.fields ?? []) {
        const text = choose(field);
        if (text !== undefined) return text === field.text ? undefined : this.writer.write(field.key, text);
      }
      return undefined;
    });
  }

  /** With a `reach`, an edge or a point counts only that near to its middle. */
  #spotAt({ clientX, clientY }: PointerEvent, reach = Infinity): Spot | undefined {
    for (const [sheet, { svg, places }] of this.#sheets.entries()) {
      const point = new DOMPoint(clientX, clientY).matrixTransform(svg.getScreenCTM()?.inverse());
      const place = placeAt(places, point);
      if (place && (place.kind === "cell" || distance(place, point) <= reach * place.height)) {
        return { sheet, name: place.name };
      }
    }
    return undefined;
  }

  /** A finger may be about to scroll, so it counts when it is lifted. */
  #onPress(event: PointerEvent): void {
    this.#stroke = undefined;
    if (event.pointerType !== "touch") this.#click(event);
  }

  #onTap(event: PointerEvent): void {
    if (event.pointerType === "touch") this.#click(event);
    this.#stroke = undefined;
  }

  #click(event: PointerEvent): void {
    const spot = this.#spotAt(event);
    if (!spot) return;
    const stroke: Stroke = (this.#stroke = { visited: new Set([spot.name]) });
    const crossed = ({ choices, text }: Field): string => (choices.includes(CROSS) && text !== CROSS ? CROSS : "");
    const cycled = (field: Field): string | undefined => (isCycled(field) ? nextChoice(field) : undefined);
    this.#typist.forget();
    this.#select(spot);
    this.#write(spot, (field) => (stroke.text = event.button === 2 ? crossed(field) : cycled(field)));
  }

  #onDrag(event: PointerEvent): void {
    const stroke = this.#stroke;
    const spot = stroke && event.buttons !== 0 ? this.#spotAt(event, DRAG_REACH) : undefined;
    if (!stroke || !spot || stroke.visited.has(spot.name)) return;
    if (this.#placeOf(spot)?.kind !== this.#placeOf(this.#selected)?.kind) return;
    stroke.visited.add(spot.name);
    this.#select(spot);
    this.#write(spot, ({ choices }) => (stroke.text && !choices.includes(stroke.text) ? undefined : stroke.text));
  }

  #onShortcut(event: KeyboardEvent): void {
    const letter = event.key.toLowerCase();
    if (!(event.ctrlKey || event.metaKey) || !["y", "z"].includes(letter) || takesText(event.target)) return;
    event.preventDefault();
    this.inTurn(letter === "y" || event.shiftKey ? this.writer.redo : this.writer.undo);
  }

  #onKey(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const { key, timeStamp } = event;
    const direction = ARROWS[key];
    if (direction) {
      this.#move(direction);
    } else if (key === "Backspace" || key === "Delete") {
      this.#typist.forget();
      this.#write(this.#selected, ({ text }) => (text ? "" : undefined));
    } else if (key === " " || key === "Enter") {
      if (key === " " || !this.#palette.focusText()) this.#write(this.#selected, nextChoice);
    } else if (key.length === 1) {
      this.#write(this.#selected, (field) => this.#typist.type(field, key, timeStamp));
    } else {
      return;
    }
    event.preventDefault();
  }

  /** Beyond the top or the bottom of a picture lies the next one. */
  #move(direction: Point): void {
    const [from, sheet] = [this.#placeOf(this.#selected), this.#selected?.sheet ?? 0];
    const next = from && neighbour(this.#sheets[sheet]?.places ?? [], from, direction);
    const firsts = this.#sheets.flatMap(({ places: [first] }, own) =>
      first ? [{ sheet: own, name: first.name }] : [],
    );
    const beyond = from ? firsts[firsts.findIndex((first) => first.sheet === sheet) + direction.y] : firsts[0];
    this.#typist.forget();
    if (next) this.#select({ sheet, name: next.name });
    else if (beyond && (!from || direction.y !== 0)) this.#select(beyond);
  }
}

function ring({ kind, x, y, width, height }: Place, className: string): SVGElement {
  const isBox = kind === "cell" || kind === "margin";
  const [across, down] = isBox ? [width - 3, height - 3] : [height * RING, height * RING];
  const box = { x: x - across / 2, y: y - down / 2, width: across, height: down };
  return makeShape("rect", { ...box, rx: isBox ? 3 : down / 2, class: className });
}
