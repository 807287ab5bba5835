import assert from "node:assert/strict";

import { scenario } from "./playground";

scenario("it opens on eight queens, and steps through, counts and checks solutions", async (app) => {
  await app.says("Solution 1.");
  await app.shows("♛", 8);
  const first = await app.board.innerHTML();
  await app.press("Next solution");
  await app.says("Solution 2.");
  assert.notEqual(await app.board.innerHTML(), first);
  await app.press("Previous solution");
  await app.says("Solution 1.");
  assert.equal(await app.board.innerHTML(), first);
  await app.press("Count");
  await app.says(/^92 solutions/);
  await app.press("Check");
  await app.says("Not unique");

  await app.page.getByRole("spinbutton", { name: "n" }).fill("4");
  await app.shows("♛", 4);
  assert.match(await app.source(), /param n = 4\n/);
  await app.press("Next solution");
  await app.says("Solution 2.");
  await app.press("Next solution");
  await app.says("Solution 2 of 2.");
  assert.ok(await app.button("Next solution").isDisabled());

  await app.page.getByRole("spinbutton", { name: "n" }).fill("3");
  await app.says("No solution");
});

scenario("a count keeps all its digits", async (app) => {
  await app.write("var x[1..70] in bool");
  await app.settled();
  await app.press("Count");
  await app.says(`${(2n ** 70n).toLocaleString("en")} solutions`);
});

scenario("Stop ends a long count, during which the editor still answers", async (app) => {
  await app.write("use eight_queens\nset n = 20");
  await app.shows("♛", 20);
  await app.press("Count");
  await app.says("Counting…");
  await app.editor.getByText("eight_queens").hover({ position: { x: 60, y: 8 } });
  await app.page.locator(".explanation", { hasText: "no two attack" }).waitFor();
  await app.page.context().setOffline(true);
  await app.press("Stop");
  await app.says("Stopped.");
  await app.press("Next solution");
  await app.says("Solution 2.");
});

scenario("a stopped optimisation keeps its best solution, and does not call it optimal", async (app) => {
  await app.write("use golomb\nset n = 15");
  await app.says("A better solution may exist");
  await app.press("Stop");
  await app.says(/^Stopped. A better solution may exist/);
  assert.match(await app.page.getByRole("tabpanel").innerText(), /objective = \d+/);
  await app.write("use golomb\nset n = 6");
  await app.says("This is optimal.");
  assert.match(await app.page.getByRole("tabpanel").innerText(), /objective = 17/);
});

scenario("it generates a puzzle with one solution", async (app) => {
  await app.choose("slitherlink");
  await app.tab("Set clues");
  const example = await app.source();
  await app.press("Generate");
  const dialog = app.page.getByRole("dialog");
  await dialog.getByLabel("Rows").fill("3");
  await dialog.getByLabel("Columns").fill("4");
  await dialog.getByLabel("Seed").fill("1");
  await dialog.getByRole("button", { name: "Generate" }).click();
  await app.page.locator(`#set-board svg[width="${4 * 40 + 24}"][height="${3 * 40 + 24}"]`).waitFor();
  await app.settled();
  await app.says("Unique");
  await app.press("Undo");
  await app.settled();
  assert.equal(await app.source(), example);
});
