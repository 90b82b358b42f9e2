// Takes the README's picture.

import { readFileSync } from "node:fs";
import { test } from "node:test";
import { openEditor } from "./browser.js";

test("the editor on the street demo", async (context) => {
  const { page } = await openEditor(context, { "street.ron": readFileSync("../demos/street.ron", "utf8") });
  await page.setViewportSize({ width: 1440, height: 680 });
  await page.selectOption("#view", "solid");
  await page.locator('#map[aria-busy="false"]').waitFor({ state: "attached" });
  await page.click("#agents >> text=sentry");
  await page.fill("#scrub", "62");
  await page.locator("#scrub").blur();
  await page.screenshot({ path: "../../../docs/editor.png" });
});
