// Builds the site into dist/. `--draft` compiles the WebAssembly quickly, and `--page-only` keeps the last one.

import { copyFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";

import { build } from "esbuild";

import { GENERATED, SITE, WEB } from "./paths";
import { buildWasm } from "./wasm";

const { values: flags } = parseArgs({ options: { draft: { type: "boolean" }, "page-only": { type: "boolean" } } });

if (!flags["page-only"]) buildWasm(flags.draft ? "draft" : "web");
rmSync(SITE, { recursive: true, force: true });
const common = { absWorkingDir: WEB, bundle: true, minify: true, target: "es2022" };
const worker = await build({ ...common, entryPoints: ["src/engine/worker.ts"], write: false });
await build({
  ...common,
  entryPoints: ["src/index.html", "src/icon.svg", "src/style/style.css", "src/main.ts"],
  entryNames: "[name]",
  loader: { ".html": "copy", ".svg": "copy", ".csp": "text" },
  define: { WORKER_SOURCE: JSON.stringify(worker.outputFiles.map(({ text }) => text).join("")) },
  format: "esm",
  outdir: SITE,
});
copyFileSync(join(GENERATED, "csp_bg.wasm"), join(SITE, "csp.wasm"));
