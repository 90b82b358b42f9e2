// Headless Chromium and a scratch folder. CHROMIUM names the browser if it is not on the PATH.
// SIDESTEP_COMMAND names a build of the command to test, in place of a fresh one.

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { chromium } from "playwright-core";

/** @returns {string} */
function build() {
  const args = ["build", "--quiet", "--package", "sidestep-cli", "--message-format", "json"];
  const built = execFileSync("cargo", args, { encoding: "utf8", maxBuffer: 1 << 26 });
  return built.trim().split("\n").map((line) => JSON.parse(line).executable).find(Boolean);
}

/** The path of the command. @type {string} */
export const sidestep = process.env.SIDESTEP_COMMAND ?? build();
export const folder = mkdtempSync(join(tmpdir(), "sidestep-"));
export const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  args: ["--disable-gpu", "--disable-quic"],
});
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});
