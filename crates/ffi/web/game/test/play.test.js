// Plays the built game in Chromium. SCREENSHOT names a file for a picture, and SEED varies the throws.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after, test } from "node:test";

import { chromium } from "playwright-core";
import { preview } from "vite";

/* global game, createGame */

const server = await preview({ preview: { host: "127.0.0.1", port: 0 }, logLevel: "error" });
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  args: ["--disable-gpu", "--disable-quic"],
});
after(() => Promise.all([browser.close(), server.close()]));

async function open(context, isPaused) {
  const page = await browser.newPage({ viewport: { width: 960, height: 600 } });
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  context.after(() => page.close().then(() => assert.deepEqual(faults, [])));
  if (isPaused) await page.addInitScript(() => (globalThis.requestAnimationFrame = () => 0));
  await page.goto(server.resolvedUrls.local[0]);
  await page.waitForFunction(() => globalThis.game, null, { polling: 100 });
  return page;
}

test("the keys and the mouse play it", async (context) => {
  const page = await open(context, false);
  await page.keyboard.down("Space");
  await page.waitForFunction(() => game.squad.advice.some((it) => it.action === "crouch"));
  // A low wall that a guard crouches behind.
  await page.mouse.click(425, 195);
  await page.waitForFunction(() => game.grenades[0]?.motion.velocity.z < 0);
  if (process.env.SCREENSHOT) await page.screenshot({ path: process.env.SCREENSHOT });
  await page.keyboard.press("KeyE");
  await page.keyboard.down("KeyW");
  await page.waitForFunction(() => game.state.isDriving && game.car.motion.position.z < 11);
});

/** Plays rounds of each attack in the page. With `dodges` off, the guards only hunt. */
async function attack({ dodges, seed }) {
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  const total = { grenades: 0, blasted: 0, runOver: 0 };
  for (let round = 0; round < 12; round++) {
    const { step, free, squad, guards, car, grenades, score, state } = await createGame();
    for (const agent of squad.agents) for (const behavior of ["dodge", "fleeVehicle"]) squad.world.setEnabled(agent, behavior, dodges);
    const pick = () => guards[Math.floor(random() * guards.length)].motion.position;
    const [idle, sky] = [{ right: 0, forward: 0, aim: pick() }, pick().clone().setZ(99)];
    if (round < 8) {
      // Fire sends them to cover, and grenades follow them there.
      for (let frame = 1; frame <= 1080; frame++) {
        const count = grenades.length;
        step({ ...idle, fires: true, ...(frame % 210 === 0 && frame < 900 ? { throws: true, aim: pick() } : { aim: sky }) });
        total.grenades += Number(grenades.length > count);
      }
    } else {
      step({ ...idle, enters: true });
      // The car drives through the squad as it closes in.
      const right = (random() - 0.5) / 4;
      while (state.time < 6) step({ ...idle, right, forward: state.time > 0.5 && car.motion.position.z > -5 ? 1 : 0 });
    }
    total.blasted += score.blasted;
    total.runOver += score.runOver;
    free();
  }
  return total;
}

test("guards who dodge are seldom hurt", async (context) => {
  const page = await open(context, true);
  const seed = Number(process.env.SEED ?? 1) * 7919;
  const [dodging, heedless] = [await page.evaluate(attack, { dodges: true, seed }), await page.evaluate(attack, { dodges: false, seed })];
  context.diagnostic(JSON.stringify({ dodging, heedless }));
  assert.ok(heedless.blasted >= 10 && heedless.runOver >= 2);
  assert.ok(dodging.blasted <= heedless.blasted / 5 && dodging.runOver <= heedless.runOver / 2);
});

test("the squad hides from fire, and then hunts the player down", async (context) => {
  const page = await open(context, true);
  const found = await page.evaluate(() => {
    const { step, guards, player, score, isExposed } = game;
    const eye = player.motion.position.clone().setY(1.6);
    const play = (seconds, fires) => {
      for (let frame = 0; frame < 60 * seconds; frame++) step({ right: 0, forward: 0, aim: eye.clone().setZ(99), fires });
    };
    const exposed = () => guards.filter((_, guard) => isExposed(eye, guard)).length;
    const before = exposed();
    play(6, true);
    const [underFire, early] = [exposed(), score.caught];
    play(20, false);
    return { before, underFire, early, caught: score.caught };
  });
  assert.ok(found.before >= 3 && found.underFire === 0 && found.early === 0 && found.caught > 0, JSON.stringify(found));
});
