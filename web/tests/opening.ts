import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";

import { ROOT } from "../scripts/paths";
import { scenario } from "./playground";

scenario("the gallery has every genre, and finds one by another of its names", async (app) => {
  await app.press("Gallery");
  const cards = app.page.locator(".card");
  await cards.first().waitFor();
  assert.equal(await cards.count(), readdirSync(join(ROOT, "puzzles")).filter((name) => name.endsWith(".csp")).length);
  await app.page.getByRole("searchbox").fill("picross");
  assert.match(await cards.innerText(), /Nonogram\s+Shade cells/);
  await cards.locator("svg").waitFor();
  await cards.click();
  await app.page.getByRole("heading", { name: "Nonogram" }).waitFor();
  await app.settled();
  await app.press("Count");
  await app.says(/^1 solution\./);
});

scenario("a pasted link opens, and a damaged one says so", async (app) => {
  await app.paste("https://puzz.link/p?slither/2/2/3g3g");
  await app.shows("3", 2);
  assert.match(await app.source(), /^use slitherlink/);
  assert.match(await app.page.getByRole("note", { name: "Rules" }).innerText(), /one loop/);
  await app.paste("https://puzz.link/p?sudoku/4/4/1k2h3k4", app.editor);
  await app.shows("4", 1);
  assert.match(await app.source(), /^use sudoku/);

  await app.paste("x/2 == 1\n", app.editor);
  await app.editor.getByText("x/2 == 1").waitFor();
  await app.press("Open");
  await app.page.getByLabel("A puzz.link").fill("https://puzz.link/p?slither/2");
  await app.press("Open link");
  await app.page.getByRole("dialog").getByRole("alert").getByText("this link is damaged").waitFor();
});

scenario("a dropped spreadsheet becomes a parameter, in the encoding it was saved in", async (app) => {
  const source = "param staff: table(name, age)\nenum Person = staff.name\nvar oldest in Person\n";
  await app.write(`${source}for p in staff where p.age < max(staff.age) { oldest != Person(p.name) }`);
  const panel = app.page.getByRole("tabpanel");
  await app.drop({ "staff.csv": Buffer.from("\ufeffName;Age\r\nAnn;30\r\nZoë;41\r\n", "utf16le") });
  await panel.getByText(/oldest = "?Zoë/).waitFor();

  await app.drop({ "other people.csv": "name,age\nBo,9\nCy,8\n" });
  await app.press("Read it from this file");
  await panel.getByText(/oldest = "?Bo/).waitFor();
  await app.press("other people.csv");
  await app.page.getByLabel("Contents").fill("name,age\nBo,9\nCy,10\n");
  await app.press("Close");
  await panel.getByText(/oldest = "?Cy/).waitFor();
});

scenario("each puzzle in a dropped file of clues is judged", async (app) => {
  await app.write("use sudoku\nset box = 2");
  await app.drop({ "mine.txt": "1.....2..3.....4\n11..............\n1...............\n" });
  await app.press("Check each puzzle in it");
  await app.says("3 puzzles: 1 multiple, 1 none, 1 unique.");
  await app.page.getByText("Line 2. No solution.").waitFor();
});
