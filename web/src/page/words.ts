// Numbers and names as people read them.

/** A string of digits may be of any length. */
export function grouped(number: number | string): string {
  return /^\d+$/.test(String(number)) ? BigInt(number).toLocaleString("en") : String(number);
}

export function counted(number: number | string, noun: string): string {
  return `${grouped(number)} ${noun}${String(number) === "1" ? "" : "s"}`;
}

export function duration(milliseconds: number): string {
  if (milliseconds >= 1000) return `${(milliseconds / 1000).toFixed(1)} s`;
  return `${milliseconds.toFixed(milliseconds < 10 ? 1 : 0)} ms`;
}

/** `star_battle` is "Star battle". */
export function titled(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
}

export function messageOf(fault: unknown): string {
  return fault instanceof Error ? fault.message : String(fault);
}
