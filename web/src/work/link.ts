// Work as a link. It stands after the `#`, which a browser sends to no server.

import { toBytes, toCharacters } from "./bytes";
import { parseWork, type Work } from "./work";

const MARK = "#work=";
const FORMAT = "deflate";
/** A short link can inflate to gigabytes. */
const MOST_BYTES = 16 << 20;

export function isWorkLink(link: string): boolean {
  return link.includes(MARK);
}

export async function toLink(work: Work): Promise<string> {
  const deflated = new Blob([JSON.stringify(work)]).stream().pipeThrough(new CompressionStream(FORMAT));
  const base64 = btoa(toCharacters(new Uint8Array(await new Response(deflated).arrayBuffer())));
  const code = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return `${location.origin}${location.pathname}${MARK}${code}`;
}

export async function fromLink(link: string): Promise<Work> {
  const code = link.slice(link.indexOf(MARK) + MARK.length).replace(/[^\w-]/g, "");
  try {
    const deflated = new Blob([toBytes(atob(code.replaceAll("-", "+").replaceAll("_", "/")))]).stream();
    const inflated = deflated.pipeThrough(new DecompressionStream(FORMAT)).pipeThrough(limited());
    return parseWork(await new Response(inflated).text());
  } catch {
    throw new Error(`This link is cut short or damaged, or it holds more than ${MOST_BYTES >> 20} MB.`);
  }
}

function limited(): TransformStream<Uint8Array, Uint8Array> {
  let total = 0;
  return new TransformStream({
    transform(chunk, output) {
      total += chunk.length;
      if (total > MOST_BYTES) throw new RangeError();
      output.enqueue(chunk);
    },
  });
}
