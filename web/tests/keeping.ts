import assert from "node:assert/strict";

import { scenario, visit } from "./playground";

scenario("work survives a reload, and a link gives it to someone else", async (app) => {
  await app.drop({ "mine.csp": 'use eight_queens\nset n = sum(read("n.json"))  # Zoë', "n.json": "[2, 3]" });
  await app.shows("♛", 5);
  await app.tab("Play");
  await app.click(1, 2);
  await app.shows("♛", 1);
  const source = await app.source();
  await app.page.reload();
  await app.shows("♛", 1);
  assert.equal(await app.source(), source);

  await app.press("Share");
  await app.page.getByRole("dialog").waitFor();
  const link = await app.page.getByRole("textbox", { name: "This page" }).inputValue();
  const follow = async (other: typeof app): Promise<void> => {
    await other.shows("♛", 1);
    assert.equal(await other.source(), source);
    await other.page.goto(link.slice(0, -9));
    await other.page.getByText("cut short or damaged").waitFor();
    assert.equal(await other.source(), source);
  };
  await visit(follow, {}, link);
});

scenario("work that is replaced can be brought back", async (app) => {
  await app.write("var mine in 1..2");
  await app.choose("sudoku");
  await app.press("Go back");
  assert.equal(await app.source(), "var mine in 1..2");
});

scenario("the picture, the source and a puzzle link can be taken away", async (app) => {
  const source = "use slitherlink\nset clues = grid {\n  3 .\n  3 .\n}";
  await app.write(source);
  await app.shows("3", 2);
  await app.press("Share");
  assert.deepEqual(await app.download("Download .csp"), { name: "puzzle.csp", text: source });
  assert.match((await app.download("Download SVG")).text, /^<svg xmlns[^]*>3<\/text>[^]*<\/svg>\n$/);
  const link = await app.page.getByRole("textbox", { name: "for other sites" }).inputValue();
  assert.equal(link, "https://puzz.link/p?slither/2/2/8d");
});
