import assert from "node:assert/strict";

import { scenario } from "./playground";

scenario("a search is stepped, played, stopped and rewound", async (app) => {
  await app.write("use eight_queens\nset n = 4");
  await app.tab("Watch");
  const { page } = app;
  const [struck, tree] = [page.locator("#domains s"), page.locator("#tree svg")];
  const start = await tree.innerHTML();
  assert.equal(await page.locator("#domains span").count(), 16);

  await app.press("Step forward");
  await app.shows("♛", 1);
  assert.equal(await struck.count(), 3);
  await page.getByLabel("Speed").selectOption("Fast");
  await app.press("Play");
  await page.locator("#status.good").waitFor();
  await app.shows("♛", 4);
  assert.equal(await struck.count(), 12);
  assert.notEqual(await tree.innerHTML(), start);

  await app.press("Rewind");
  await app.shows("♛", 0);
  assert.equal(await tree.innerHTML(), start);
  await page.getByLabel("Speed").selectOption("Slow");
  await app.press("Play");
  await app.press("Stop");
  await app.button("Play").waitFor();
});

scenario("plain backtracking takes the known 876 placements for eight queens", async (app) => {
  await app.tab("Watch");
  await app.press("Compare");
  const cells = app.page.getByRole("row", { name: "Values tried" }).getByRole("cell");
  await cells.first().waitFor();
  const [forward, backtracking] = await cells.allTextContents();
  assert.equal(backtracking, "876");
  assert.ok(Number(forward) < 876);
});
