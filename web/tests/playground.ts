// The built site in Chromium, used as a person would: by roles, labels and places on the picture.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { after, test } from "node:test";

import type { BrowserContextOptions, Locator, Page } from "playwright-core";

import { launch } from "../scripts/browser";
import { serve } from "../scripts/server";

const [browser, server] = await Promise.all([launch(), serve(0)]);
after(() => Promise.all([browser.close(), server.close()]));

export class Playground {
  constructor(readonly page: Page) {}

  get editor(): Locator {
    return this.page.getByRole("textbox", { name: "Rules and clues" });
  }

  /** The last picture in the open tab. */
  get board(): Locator {
    return this.page.getByRole("tabpanel").locator(".pictures svg").last();
  }

  button(name: string): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  async press(name: string): Promise<void> {
    await this.button(name).click();
  }

  async tab(name: string): Promise<void> {
    await this.page.getByRole("tab", { name }).click();
    await this.settled();
  }

  /** Waits until the picture is that of the source, and nothing is running. */
  async settled(): Promise<void> {
    await this.page.locator('#stage[aria-busy="false"]:not(.stale)').waitFor();
  }

  async says(words: string | RegExp): Promise<void> {
    const status = this.page.getByRole("status");
    await status
      .filter({ hasText: words })
      .waitFor()
      .catch(async () => {
        assert.fail(`the status is "${await status.innerText()}", not ${String(words)}`);
      });
  }

  async write(source: string): Promise<void> {
    await this.editor.focus();
    await this.page.keyboard.press("ControlOrMeta+a");
    await this.page.keyboard.insertText(source);
  }

  async source(): Promise<string> {
    return (await this.editor.locator(".cm-line").allTextContents()).join("\n");
  }

  async choose(genre: string): Promise<void> {
    await this.press("Gallery");
    await this.page.getByRole("searchbox").fill(genre);
    await this.page.keyboard.press("Enter");
    await this.settled();
  }

  /** Where a cell is on the screen. Halves give edges. The picture has a border of 12 pixels, and cells of 40. */
  point(row: number, column: number): Promise<{ x: number; y: number }> {
    return this.page.getByRole("application").evaluate(
      (board, [x, y]) => {
        const point = new DOMPoint(x, y).matrixTransform(
          [...board.querySelectorAll("svg")].at(-1)?.getScreenCTM() ?? undefined,
        );
        return { x: point.x, y: point.y };
      },
      [40 * column - 8, 40 * row - 8],
    );
  }

  async click(row: number, column: number, button: "left" | "right" = "left"): Promise<void> {
    const { x, y } = await this.point(row, column);
    await this.page.mouse.click(x, y, { button });
  }

  /** Waits until the board has a text so many times. */
  async shows(text: string, times: number): Promise<void> {
    const texts = this.board.getByText(text, { exact: true });
    if (times > 0) await texts.nth(times - 1).waitFor();
    await texts.nth(times).waitFor({ state: "detached" });
  }

  async paste(text: string, target: Locator = this.page.locator("body")): Promise<void> {
    await target.evaluate((element, pasted) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", pasted);
      element.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
    }, text);
  }

  async drop(files: Record<string, string | Buffer>): Promise<void> {
    const contents = Object.entries(files).map(([name, file]) => ({ name, bytes: [...Buffer.from(file)] }));
    await this.editor.evaluate((element, dropped) => {
      const dataTransfer = new DataTransfer();
      for (const { name, bytes } of dropped) dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
      element.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    }, contents);
  }

  async download(button: string): Promise<{ name: string; text: string }> {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.press(button)]);
    return { name: download.suggestedFilename(), text: await readFile(await download.path(), "utf8") };
  }
}

/** Opens the page with nothing stored. Any error in it, or a request to another host, fails the test. */
export async function visit(
  steps: (playground: Playground) => Promise<void>,
  options: BrowserContextOptions = {},
  address = server.address,
): Promise<void> {
  const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, ...options });
  const faults: string[] = [];
  context.setDefaultTimeout(20_000);
  context.on("weberror", (fault) => faults.push(fault.error().message));
  context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  context.on("request", (request) => request.url().includes(new URL(address).host) || faults.push(request.url()));
  try {
    const playground = new Playground(await context.newPage());
    await playground.page.goto(address);
    await playground.settled();
    await steps(playground);
    assert.deepEqual(faults, []);
  } finally {
    await context.close();
  }
}

export function scenario(
  name: string,
  steps: (playground: Playground) => Promise<void>,
  options?: BrowserContextOptions,
): void {
  test(name, () => visit(steps, options));
}
