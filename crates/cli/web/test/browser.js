// Headless Chromium and a scratch folder. CHROMIUM names the browser if it is not on the PATH.

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { chromium } from "playwright-core";

const built = execFileSync("cargo", ["build", "--quiet", "--package", "sidestep-cli", "--message-format", "json"], {
  encoding: "utf8",
  maxBuffer: 1 << 26,
});
/** The path of the command. @type {string} */
export const sidestep = built.trim().split("\n").map((line) => JSON.parse(line).executable).find(Boolean);
export const folder = mkdtempSync(join(tmpdir(), "sidestep-"));
export const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  args: ["--disable-gpu", "--disable-quic"],
});
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});
