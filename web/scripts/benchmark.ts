// Measures the built site against its targets, and prints the table of docs/performance.md.
//
// Usage: npm --prefix web run benchmark -- CSP SUDOKUS
// CSP is a release build of the command, and SUDOKUS a file of hard sudokus with one solution each, one to a line.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { brotliCompressSync, gzipSync } from "node:zlib";

import type { Page } from "playwright-core";

import { duration, grouped } from "../src/page/words";
import { launch } from "./browser";
import { SITE } from "./paths";
import { serve } from "./server";

const RUNS = 7;
const MOST_SUDOKUS = 2000;
const TARGETS = { megabytes: 2, firstPicture: 1000, ratio: 3 };

const [csp, list] = process.argv.slice(2).map((path) => resolve(process.env.INIT_CWD ?? ".", path));
if (!csp || !list) throw new Error("usage: npm --prefix web run benchmark -- CSP SUDOKUS");
const sudokus = readFileSync(list, "utf8").trim().split("\n").slice(0, MOST_SUDOKUS);
const server = await serve(0);

function row(...cells: string[]): void {
  console.log(`| ${cells.join(" | ")} |`);
}

function verdict(target: string, isMet: boolean): string {
  return `${target}: ${isMet ? "met" : "**missed**"}`;
}

function median(times: number[]): number {
  return times.toSorted((one, other) => one - other)[times.length >> 1] ?? NaN;
}

async function repeated(measure: () => Promise<number> | number): Promise<number[]> {
  const times: number[] = [];
  while (times.length < RUNS) times.push(await measure());
  return times;
}

/** A new browser each time, so that nothing is cached or compiled already. */
async function inNewBrowser<Result>(work: (page: Page) => Promise<Result>): Promise<Result> {
  const browser = await launch();
  try {
    const page = await browser.newPage();
    // A person's browser has finished starting before they open a page.
    await page.waitForTimeout(2000);
    return await work(page);
  } finally {
    await browser.close();
  }
}

/** From the start of the navigation to the frame that has the queens. */
async function firstPicture(page: Page): Promise<number> {
  await page.goto(server.address, { waitUntil: "commit" });
  const drawn = await page.waitForFunction(
    () => document.querySelector("#solve-output")?.textContent.includes("♛") && performance.now(),
  );
  return Number(await drawn.jsonValue());
}

/** The command's own time on one thread, without that of starting a process. */
function native(command: string, words: string[], input: string, expected: RegExp): number {
  const { stdout, stderr } = spawnSync(command, [...words, "--threads", "1", "--stats"], { input, encoding: "utf8" });
  const times = [...stderr.matchAll(/^(?:reading|solving): ([\d.]+) ms/gm)].map(([, time]) => Number(time));
  assert.match(stdout, expected);
  assert.equal(times.length, 2, stderr);
  return times.reduce((sum, time) => sum + time);
}

/** From a click on a button until the status line gives the answer, on the page's clock. */
function timedClick(page: Page, id: string, answer: string): Promise<number> {
  return page.evaluate(
    ([button, expected]) =>
      new Promise<number>((done, fail) => {
        const [stage, start] = [document.querySelector("#stage") ?? document.body, performance.now()];
        new MutationObserver((_, observer) => {
          const status = document.querySelector("#status")?.textContent ?? "";
          if (stage.ariaBusy === "true") return;
          observer.disconnect();
          if (status === expected) done(performance.now() - start);
          else fail(new Error(`wrong answer: ${status}`));
        }).observe(stage, { attributeFilter: ["aria-busy"] });
        document.getElementById(button)?.click();
      }),
    [id, answer] as const,
  );
}

async function open(page: Page, files: Record<string, string>): Promise<void> {
  await page.goto(server.address);
  await page.getByText("Solution 1.").waitFor();
  const chosen = Object.entries(files).map(([name, text]) => ({
    name,
    mimeType: "text/plain",
    buffer: Buffer.from(text),
  }));
  await page.locator("#file-chooser").setInputFiles(chosen);
  await page.getByRole("heading", { name: "Benchmark", includeHidden: true }).waitFor({ state: "attached" });
  await page.locator('#stage[aria-busy="false"]:not(.stale)').waitFor();
}

/** A browser optimises what it has seen run, so its first time is given too. */
function compare(work: string, inBrowser: number[], natively: number[]): void {
  const [ours, theirs] = [Math.min(...inBrowser), Math.min(...natively)];
  const figure = `${duration(ours)}, and ${duration(inBrowser[0] ?? NaN)} at first`;
  const ratio = `${duration(theirs)}: ${(ours / theirs).toFixed(2)}× the time`;
  row(work, figure, ratio, verdict(`${TARGETS.ratio}×`, ours / theirs <= TARGETS.ratio));
}

row("Measure", "In Chromium", "Native", "Target");
row("---", "---", "---", "---");

for (const [name, compress] of Object.entries({ gzip: gzipSync, Brotli: brotliCompressSync })) {
  const sizes = readdirSync(SITE).map((file) => compress(readFileSync(join(SITE, file))).length / 1e6);
  const megabytes = sizes.reduce((sum, size) => sum + size);
  const target = verdict(`${TARGETS.megabytes} MB`, megabytes < TARGETS.megabytes);
  row(`The site, with ${name}`, `${megabytes.toFixed(2)} MB`, "", target);
}

const first = median(await repeated(() => inNewBrowser(firstPicture)));
row(
  "First picture, median",
  duration(first),
  "",
  verdict(duration(TARGETS.firstPicture), first < TARGETS.firstPicture),
);

const queens = "use eight_queens\nset n = 12\n";
compare(
  "Count 12 queens",
  await inNewBrowser(async (page) => {
    await open(page, { "benchmark.csp": queens });
    return repeated(() => timedClick(page, "count", "14,200 solutions."));
  }),
  await repeated(() => native(csp, ["count", "-"], queens, /^14200\n$/)),
);

const [clues, count] = [sudokus.join("\n"), grouped(sudokus.length)];
compare(
  `Prove ${count} hard sudokus unique`,
  await inNewBrowser(async (page) => {
    await open(page, { "benchmark.csp": "use sudoku\n", "hard.txt": clues });
    await page.getByRole("dialog").waitFor();
    return repeated(() => timedClick(page, "file-batch", `${count} puzzles: ${count} unique.`));
  }),
  await repeated(() => native(csp, ["batch", "sudoku", "-"], clues, /^(unique\t\d+\n)+$/)),
);

await server.close();
