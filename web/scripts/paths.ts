import { resolve } from "node:path";

export const WEB = resolve(import.meta.dirname, "..");
export const ROOT = resolve(WEB, "..");
export const SITE = resolve(WEB, "dist");
/** The WebAssembly, and the JavaScript that loads it. */
export const GENERATED = resolve(WEB, "generated");
