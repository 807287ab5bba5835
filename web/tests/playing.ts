import assert from "node:assert/strict";

import { scenario } from "./playground";

const SMALL_SUDOKU = "use sudoku\nset box = 2\nset clues = grid {\n1 . . .\n. . 2 .\n. 3 . .\n. . . 4\n}";
const HIGHLIGHT = "#ffd75e";
const PHONE = { viewport: { width: 360, height: 740 }, isMobile: true, hasTouch: true, colorScheme: "dark" } as const;

scenario("queens are placed by mouse, with crosses, undo and redo", async (app) => {
  await app.write("use eight_queens\nset n = 4");
  await app.tab("Play");
  await app.click(1, 1, "right");
  await app.shows("×", 1);
  for (const [row, column] of [2, 4, 1, 3].entries()) await app.click(row + 1, column);
  await app.says("Solved");
  await app.press("Undo");
  await app.shows("♛", 3);
  await app.says("Click the board");
  await app.page.getByRole("application").press("Control+Shift+z");
  await app.says("Solved");
});

scenario("a loop is drawn by dragging", async (app) => {
  await app.write("use slitherlink\nset clues = grid {\n4 1\n1 .\n}");
  await app.tab("Play");
  for (const [row, column] of [
    [0.5, 1],
    [1, 1.5],
    [1.5, 1],
    [1, 0.5],
  ] as const) {
    const { x, y } = await app.point(row, column);
    await app.page.mouse.move(x, y);
    if (row === 0.5) await app.page.mouse.down();
  }
  await app.page.mouse.up();
  await app.says("Solved");
});

scenario("a genre of one's own is played by keyboard alone", async (app) => {
  await app.write(
    "var x[1..2, 1..2] in 1..12\nx[1, 1] == 12 and x[1, 2] == 1 and x[2, 2] == 2 and x[2, 1] == 10\nshow x",
  );
  await app.tab("Play");
  await app.page.getByRole("application").focus();
  for (const key of "ArrowRight 1 2 ArrowRight 7 Backspace Space ArrowDown 2 ArrowLeft 1 0".split(" ")) {
    await app.page.keyboard.press(key);
  }
  await app.says("Solved");
});

scenario("hints light up their reasons, find a mistake, and lead to the solution", async (app) => {
  await app.write(SMALL_SUDOKU);
  await app.tab("Play");
  await app.click(1, 2);
  await app.page.keyboard.press("4");
  await app.shows("4", 2);
  await app.press("Hint");
  await app.page.locator("#status.warning").waitFor();
  await app.press("Apply");
  await app.shows("4", 1);
  for (let steps = 0; !(await app.page.getByRole("status").innerText()).startsWith("Solved"); steps++) {
    assert.ok(steps < 12, "each hint fills a cell");
    await app.press("Hint");
    await app.button("Apply").waitFor();
    assert.ok((await app.board.locator(".lit").count()) > 0);
    assert.ok((await app.board.locator(`[fill="${HIGHLIGHT}"]`).count()) > 0);
    await app.press("Apply");
    await app.says(/^(Click the board|Solved)/);
  }
  await app.shows("4", 4);
});

scenario("each clue that is set goes into the source, and gets a verdict", async (app) => {
  await app.write(SMALL_SUDOKU);
  await app.tab("Set clues");
  await app.says(/^Unique/);
  await app.click(4, 4);
  await app.press("Erase");
  await app.says("Not unique");
  assert.equal(await app.source(), SMALL_SUDOKU.replace(". 4", ". ."));
  await app.click(1, 4);
  await app.page.keyboard.press("1");
  await app.says("No solution");
  await app.press("Undo");
  await app.says("Not unique");
  await app.press("Redo");
  await app.says("No solution");
  await app.press("Explain");
  await app.page.getByText("These clues cannot all hold").waitFor();
});

scenario(
  "on a phone, every tab fits, every control has a name, and a finger plays",
  async (app) => {
    await app.write(SMALL_SUDOKU);
    for (const tab of ["Solve", "Set clues", "Watch", "Play"]) {
      await app.tab(tab);
      assert.equal(await app.page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width, tab);
      const controls = await app.page.locator("body").ariaSnapshot();
      assert.doesNotMatch(controls, /- (button|combobox|textbox|spinbutton|checkbox|slider|tab)(?! ")\b/);
    }
    await app.board.scrollIntoViewIfNeeded();
    const { x, y } = await app.point(1, 2);
    await app.page.touchscreen.tap(x, y);
    await app.button("2").tap();
    await app.shows("2", 2);
  },
  PHONE,
);
