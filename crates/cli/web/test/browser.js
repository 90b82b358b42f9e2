// Headless Chromium, and the command in a scratch folder. CHROMIUM names the browser if it is not on the PATH.
// SIDESTEP_COMMAND names a build of the command to test, in place of a fresh one.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** @import { TestContext } from "node:test" */
/** @import { BrowserContextOptions, Page } from "playwright-core" */

/** @returns {string} */
function build() {
  const args = ["build", "--quiet", "--package", "sidestep-cli", "--message-format", "json"];
  const built = execFileSync("cargo", args, { encoding: "utf8", maxBuffer: 1 << 26 });
  return built.trim().split("\n").map((line) => JSON.parse(line).executable).find(Boolean);
}

/** @param {string} program */
export function which(program) {
  return execFileSync("which", [program], { encoding: "utf8" }).trim();
}

/** The path of the command. */
export const sidestep = resolve(process.env.SIDESTEP_COMMAND ?? build());
export const scratch = mkdtempSync(join(tmpdir(), "sidestep-"));
export const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? which("chromium"),
  args: ["--disable-gpu", "--disable-quic"],
});
after(async () => {
  await browser.close();
  rmSync(scratch, { recursive: true });
});

/** The path of a public level, or false if the data is absent. @param {string} name */
export function publicLevel(name) {
  return Boolean(process.env.SIDESTEP_DATA) && resolve(process.env.SIDESTEP_DATA ?? "", "levels", name);
}

/** A page whose every fault fails the test. @type {(context: TestContext, options: BrowserContextOptions) => Promise<Page>} */
async function newPage(context, options) {
  const page = await browser.newPage({ reducedMotion: "reduce", ...options });
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.stack ?? error.message));
  if (options.offline) page.on("request", (request) => request.isNavigationRequest() || faults.push(request.url()));
  context.after(() => page.close().catch(() => {}).then(() => assert.deepEqual(faults, [])));
  return page;
}

/** Runs the command and opens the page that it writes, paused. @type {(context: TestContext, command: string[], options?: BrowserContextOptions) => Promise<Page>} */
export async function openReplay(context, command, options = {}) {
  const file = join(scratch, "replay.html");
  execFileSync(sidestep, [...command, "--replay", file], { stdio: "pipe" });
  const page = await newPage(context, { offline: true, ...options });
  await page.goto(pathToFileURL(file).href);
  return page;
}

/** The same for a scenario's text. @type {(context: TestContext, text: string, flags?: string[], options?: BrowserContextOptions) => Promise<Page>} */
export function openScenario(context, text, flags = [], options = {}) {
  writeFileSync(join(scratch, "scene.ron"), text);
  return openReplay(context, ["run", join(scratch, "scene.ron"), ...flags], options);
}

/** The pixel of a place on a plan that frames a whole level of this width and depth. @type {(page: Page, size: number[], x: number, z: number) => Promise<[number, number]>} */
export async function pixelOf(page, [width, depth], x, z) {
  const box = await page.locator("#map").boundingBox();
  assert.ok(box);
  const meter = 0.96 * Math.min(box.width / width, box.height / depth);
  return [box.x + box.width / 2 + (x - width / 2) * meter, box.y + box.height / 2 + (z - depth / 2) * meter];
}

/**
 * Writes some files to a new folder, and serves the first.
 * @param {TestContext} context
 * @param {Record<string, string>} files
 */
export async function serve(context, files, command = ["edit", Object.keys(files)[0]]) {
  const folder = mkdtempSync(join(scratch, "edit-"));
  /** @type {(name: string, text: string) => void} */
  const write = (name, text) => writeFileSync(join(folder, name), text);
  for (const [name, text] of Object.entries(files)) write(name, text);
  const server = spawn(sidestep, command, { cwd: folder, stdio: ["ignore", "pipe", "inherit"] });
  context.after(() => server.kill("SIGKILL"));
  const address = String(await Promise.race([once(server.stdout, "data"), once(server, "exit")])).split(" ")[1];
  return { folder, server, address, write, read: (/** @type {string} */ name) => readFileSync(join(folder, name), "utf8") };
}

/**
 * The same, with the page open.
 * @param {TestContext} context
 * @param {Record<string, string>} files
 * @param {{size?: number[], command?: string[]}} options `size` is as for `pixelOf`.
 */
export async function openEditor(context, files, { size = [12, 12], command } = {}) {
  const served = await serve(context, files, command);
  const page = await newPage(context, {});
  await page.goto(served.address);
  await page.locator("#map[aria-busy]").waitFor();
  /** @type {(selector: string, hasText: string | RegExp) => Promise<void>} */
  const says = (selector, hasText) => page.locator(selector, { hasText }).waitFor();
  /** Waits until the server has answered every change. */
  const settle = () => page.locator('#editor:not([aria-busy="true"])').waitFor();
  const field = (/** @type {string} */ label) => page.getByLabel(label, { exact: true });
  return {
    ...served, page, says, settle, field,
    /** @type {(label: string, text: string) => Promise<void>} */
    async type(label, text) {
      await field(label).fill(text);
      await field(label).press("Enter");
      await settle();
    },
    /** Presses at the first place on the plan, and lets go at the last. @param {[number, number][]} places */
    async drag(...places) {
      for (const [at, place] of places.entries()) {
        await page.mouse.move(...(await pixelOf(page, size, ...place)), { steps: at > 0 ? 3 : 1 });
        if (at === 0) await page.mouse.down();
      }
      await page.mouse.up();
      await settle();
    },
    async save() {
      await page.keyboard.press("Control+s");
      await settle();
      assert.equal(await page.textContent("#problem"), "");
    },
  };
}
