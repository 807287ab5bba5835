// Files are kept as strings with a character for each byte, which JSON can hold.

const CHUNK = 8192;

export function toCharacters(bytes: Uint8Array): string {
  let characters = "";
  for (let start = 0; start < bytes.length; start += CHUNK) {
    characters += String.fromCharCode(...bytes.subarray(start, start + CHUNK));
  }
  return characters;
}

export function toBytes(characters: string): Uint8Array<ArrayBuffer> {
  return Uint8Array.from(characters, (character) => character.charCodeAt(0));
}

export function encode(text: string): string {
  return toCharacters(new TextEncoder().encode(text));
}

/** UTF-16 by its byte-order mark, or UTF-8. The library refuses anything else, which is most likely Windows-1252. */
export function decode(characters: string): string {
  const marked = { "\xff\xfe": "utf-16le", "\xfe\xff": "utf-16be" }[characters.slice(0, 2)];
  const bytes = toBytes(characters);
  try {
    return new TextDecoder(marked ?? "utf-8", { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}
