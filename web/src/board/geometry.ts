// Which place a pointer or an arrow key means.

import type { Place } from "../engine/protocol";

/** Where cells and edges can both be filled in, a cell would otherwise keep only a quarter of its area. */
const CELL_PULL = 0.6;
/** An arrow key prefers a far place straight ahead to a near one aside. */
const SIDEWAYS_COST = 3;

export interface Point {
  x: number;
  y: number;
}

function least(places: Place[], cost: (place: Place) => number): Place | undefined {
  return places.reduce<Place | undefined>((best, own) => (best && cost(best) <= cost(own) ? best : own), undefined);
}

export function distance(one: Point, other: Point): number {
  return Math.hypot(one.x - other.x, one.y - other.y);
}

/** The nearest of the places whose boxes hold the point. */
export function placeAt(places: Place[], point: Point): Place | undefined {
  const holds = ({ x, y, width, height }: Place): boolean =>
    Math.abs(point.x - x) <= width / 2 && Math.abs(point.y - y) <= height / 2;
  return least(places.filter(holds), (place) => distance(place, point) * (place.kind === "cell" ? CELL_PULL : 1));
}

/** The next place in a direction. Of edges, some can only be reached by a slanting step, so that counts as near. */
export function neighbour(places: Place[], from: Place, direction: Point): Place | undefined {
  const ahead = ({ x, y }: Place): number => (x - from.x) * direction.x + (y - from.y) * direction.y;
  const aside = ({ x, y }: Place): number => (y - from.y) * direction.x - (x - from.x) * direction.y;
  const slant = (place: Place): number => (from.kind === "edge" && place.kind === "edge" ? 0.5 : SIDEWAYS_COST);
  // Of two slanting steps, right and left take the lower and the upper, so that each undoes the other.
  const cost = (place: Place): number => ahead(place) + slant(place) * Math.abs(aside(place)) - aside(place) / 1000;
  return least(
    places.filter((place) => ahead(place) > 1),
    cost,
  );
}
