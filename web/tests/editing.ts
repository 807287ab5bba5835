import assert from "node:assert/strict";

import { scenario } from "./playground";

scenario("errors are underlined where they are, and the picture follows their repair", async (app) => {
  await app.write('# 🧩\nvar total in 1..9\nrule "🧩" { totl > 3 }\nlet other = nothing\n');
  await app.says("did you mean `total`?");
  await app.page.locator(".cm-lintRange-error").nth(1).waitFor();
  assert.deepEqual(await app.page.locator(".cm-lintRange-error").allTextContents(), ["totl", "nothing"]);
  await app.write("var total in 1..9\ntotal > 8");
  await app.page.getByRole("tabpanel").getByText("total = 9").waitFor();
  await app.page.locator(".cm-lintRange-error").first().waitFor({ state: "detached" });
});

scenario("the editor completes, explains and formats", async (app) => {
  await app.write("var  digit[1..3]  in 1 .. 3\n");
  await app.page.keyboard.type("all_diff");
  await app.page.getByRole("option", { name: "all_different", exact: true }).click();
  await app.page.keyboard.type("(digit)");
  await app.press("Format");
  await app.editor.getByText("1..3] in 1..3").waitFor();
  assert.equal(await app.source(), "var digit[1..3] in 1..3\nall_different(digit)\n");
  await app.editor
    .locator(".cm-line")
    .first()
    .hover({ position: { x: 55, y: 10 } });
  await app.page.locator(".explanation", { hasText: "a list of 3 variables from 1 to 3" }).waitFor();
});

scenario("nesting up to the language's limit is solved, and more is refused", async (app) => {
  const nested = (depth: number): string => `var x in 1..9\nx == ${"(".repeat(depth)}7${")".repeat(depth)}`;
  await app.write(nested(190));
  await app.page.getByRole("tabpanel").getByText("x = 7").waitFor();
  await app.write(nested(300));
  await app.says("200");
});

scenario("text in a model or in a file's name stays text", async (app) => {
  const markup = "<img src=x onerror=alert(1)>";
  await app.write(
    `enum Name = ["${markup}", "</text><script>"]\nvar x[1..1, 1..2] in Name\nall_different(x)\nshow x\nshow x[1, 1]`,
  );
  await app.shows(markup, 1);
  await app.shows("</text><script>", 1);
  await app.tab("Play");
  await app.page.getByRole("application").press("ArrowRight");
  await app.press(markup);
  await app.shows(markup, 1);
  await app.drop({ [`${markup}.csv`]: markup });
  await app.page.getByRole("heading", { name: `${markup}.csv` }).waitFor();
  assert.equal(await app.page.locator('img[src="x"], body script').count(), 0);
});
