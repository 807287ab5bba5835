// Compiles the library to WebAssembly.

import { execFileSync, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

import { GENERATED, ROOT } from "./paths";

const TARGET = "wasm32-unknown-unknown";
const CONDA_RUST = "1.96.0";
const FOLDER = join(ROOT, "target", "wasm");

function run(command: string, words: string[], env: NodeJS.ProcessEnv = {}): void {
  execFileSync(command, words, { cwd: ROOT, stdio: "inherit", env: { ...process.env, ...env } });
}

function succeeds(command: string, words: string[]): boolean {
  return spawnSync(command, words, { cwd: ROOT, stdio: "inherit" }).status === 0;
}

/** The environment for a Rust that has the target. Where rustup cannot fetch it, conda-forge has such a Rust. */
function toolchain(): NodeJS.ProcessEnv {
  const library = execFileSync("rustc", ["--print", "target-libdir", "--target", TARGET], { encoding: "utf8" });
  const prefix = join(ROOT, "target", "wasm-rust");
  const conda = { PATH: [join(prefix, "bin"), process.env.PATH].join(delimiter) };
  const packages = [`rust=${CONDA_RUST}`, `rust-std-${TARGET}=${CONDA_RUST}`];
  if (existsSync(library.trim())) return {};
  if (existsSync(join(prefix, "bin", "cargo"))) return conda;
  if (succeeds("rustup", ["target", "add", TARGET])) return {};
  if (succeeds("micromamba", ["create", "-qy", "-p", prefix, "-c", "conda-forge", ...packages])) return conda;
  throw new Error(`Rust has no ${TARGET} target, and neither rustup nor micromamba could add it.`);
}

export function buildWasm(profile: "web" | "draft"): void {
  const env = {
    ...toolchain(),
    CARGO_TARGET_DIR: FOLDER,
    CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS: "-C target-feature=+simd128",
  };
  const module = join(FOLDER, TARGET, profile, "csp_wasm.wasm");
  run("cargo", ["build", "--locked", "--package", "csp-wasm", "--profile", profile, "--target", TARGET], env);
  run("cargo", ["run", "--locked", "--package", "csp-bindgen", "--profile", "draft", "--", module, GENERATED], env);
}
