// Runs the library. The first message is the compiled module, and every later one is a request.

import { initSync, Session } from "../../generated/csp";
import type { Reply } from "./protocol";

let session: Session | undefined;

function explain(fault: unknown): string {
  if (fault instanceof RangeError) return "This is nested too deeply for a browser. The csp command may manage it.";
  return `The solver failed, most likely for lack of memory (${String(fault)}).`;
}

addEventListener("message", ({ data }: MessageEvent<WebAssembly.Module | string>) => {
  try {
    if (typeof data === "string") {
      session?.answer(data);
    } else {
      initSync({ module: data });
      session = Session.start();
    }
  } catch (fault) {
    postMessage(JSON.stringify({ crash: explain(fault) } satisfies Reply));
  }
});
