// The recording, and questions about it. Lengths in the data are centimeters and times are ticks.

import { Level } from "./level.js";
import { meters } from "./vector.js";

/** @import { Plan } from "./level.js" */
/** @import { Point } from "./vector.js" */

/**
 * @typedef {{at: Point, heading: number}} Pose In meters and radians.
 * @typedef {object} Thing
 * @property {string} name
 * @property {"agent" | "player" | "vehicle" | "grenade" | "shot" | "gun"} kind
 * @property {[number, number]} half_size In meters.
 * @property {number} height In meters.
 * @property {number} first
 * @property {number[]} steps Changes of x, y, z and heading, tick after tick.
 * @property {[from: number, until: number][]} gaps When it is absent. Equal ticks mark a jump.
 * @property {[tick: number, crouches: boolean][]} crouches
 * @property {[tick: number, text: number][]} doing
 * @property {[tick: number, reasons: [threat: number, text: number][]][]} reasons
 * @typedef {{owner: number, meaning: string, points: Point[], radius: number}} Figure
 * @typedef {[shown: number, hidden: number, center: Point, size: number,
 *   from: number, until: number, damage: number]} Patch
 * @typedef {[shown: number, hidden: number, owner: number, center: Point, size: number, tenths: number]} Heat
 * @typedef {{tick: number, kind: string, thing: number | null, text: string, damage: number}} Happening
 * @typedef {"panel" | "text" | "agent" | "hurt" | "player" | "vehicle" | "grenade" | "forecast"
 *   | "route" | "shot" | "gun"} ColorName
 * @typedef {Record<ColorName | "danger_seconds", number> & Record<"ground" | "danger", number[]>} Palette
 * @typedef {object} Data
 * @property {string} title
 * @property {string} policy
 * @property {number} rate
 * @property {[tick: number, seconds: number][]} clocks The game's clock at first, and wherever it jumps.
 * @property {number} last_tick
 * @property {Palette} palette
 * @property {[tick: number, plan: Plan][]} later_plans
 * @property {Thing[]} things
 * @property {[shown: number, hidden: number, figure: Figure][]} figures
 * @property {Patch[]} danger
 * @property {Heat[]} heat
 * @property {Happening[]} events
 * @property {string[]} texts
 * @property {string[]} failed
 * @typedef {{tick: number, floor: number, chosen: number | undefined}} Moment What is on view.
 * @typedef {{center: Point, size: number, color: number, opacity: number}} Square In meters.
 */

/**
 * The value of a list of changes on a tick.
 * @template T
 * @param {[number, T][]} changes
 * @param {number} tick
 */
export function valueAt(changes, tick) {
  return changes.findLast(([since]) => since <= tick)?.[1];
}

/** @param {Thing} thing */
function decodeTrack({ steps }) {
  const track = new Int32Array(steps);
  for (let at = 4; at < track.length; at++) track[at] += track[at - 4];
  return track;
}

export class Replay {
  /**
   * @param {Data} data
   * @param {Level} level The first.
   */
  constructor(data, level) {
    this.data = data;
    /** @type {[number, Level][]} */
    this.levels = [[0, level]];
    for (const [tick, plan] of data.later_plans) this.levels.push([tick, new Level(plan)]);
    this.tracks = data.things.map(decodeTrack);
    /** The blows that each thing takes. @type {Happening[][]} */
    this.blows = data.things.map(() => []);
    for (const event of data.events) if (event.kind === "hurt") this.blows[event.thing ?? -1]?.push(event);
    this.blasts = new Map(data.events.filter(({ kind }) => kind === "blast").map((it) => [it.thing, it.tick]));
    /** Agents come first among the things, so these share their indices. */
    this.agents = data.things.filter(({ kind }) => kind === "agent");
  }

  /** @type {(name: string | undefined) => number | undefined} */
  named(name) {
    const index = this.data.things.findIndex((thing) => thing.name === name);
    return index < 0 ? undefined : index;
  }

  /** @type {(thing: number | undefined, tick: number) => Pose | undefined} */
  pose(thing, tick) {
    if (thing === undefined || thing >= this.tracks.length) return undefined;
    const [{ first, gaps }, track] = [this.data.things[thing], this.tracks[thing]];
    const at = 4 * (tick - first);
    if (at < 0 || at >= track.length || gaps.some(([from, until]) => from <= tick && tick < until)) return undefined;
    return { at: meters([track[at], track[at + 1], track[at + 2]]), heading: (track[at + 3] * Math.PI) / 180 };
  }

  /** Where a thing is on every `stride`th tick of a span, and on its last. @type {(thing: number, from: number, until: number, stride?: number) => Point[]} */
  path(thing, from, until, stride = 1) {
    const [first, last] = [Math.max(from, this.data.things[thing].first), Math.min(until, this.lastTick(thing))];
    const points = [];
    for (let tick = first; tick < last + stride; tick += stride) points.push(this.pose(thing, Math.min(tick, last))?.at);
    return points.filter((point) => point !== undefined);
  }

  /** @param {number} thing */
  lastTick(thing) {
    return this.data.things[thing].first + this.tracks[thing].length / 4 - 1;
  }

  /**
   * The first and last tick of the unbroken part of a track around a tick.
   * @type {(thing: number, tick: number) => [number, number]}
   */
  stretch(thing, tick) {
    const { first, gaps } = this.data.things[thing];
    const start = gaps.findLast(([, until]) => until <= tick)?.[1] ?? first;
    return [start, (gaps.find(([from]) => from > tick)?.[0] ?? this.lastTick(thing) + 1) - 1];
  }

  /** How tall a body stands, in meters. @type {(thing: number, tick: number) => number} */
  height(thing, tick) {
    const { height, crouches } = this.data.things[thing];
    return valueAt(crouches, tick) ? height / 2 : height;
  }

  /** The last jump of the game's clock up to a tick, or its start. @param {number} tick */
  lastJump(tick) {
    return this.data.clocks.findLast(([since]) => since <= tick) ?? this.data.clocks[0];
  }

  /** The blows that a body has taken so far. A loaded save undoes earlier ones. @type {(thing: number, tick: number) => Happening[]} */
  blowsUpTo(thing, tick) {
    const [since] = this.lastJump(tick);
    return this.blows[thing].filter((blow) => since <= blow.tick && blow.tick <= tick);
  }

  /** @type {(thing: number, tick: number) => number} */
  damage(thing, tick) {
    return this.blowsUpTo(thing, tick).reduce((sum, blow) => sum + blow.damage, 0);
  }

  /** @type {(thing: number, tick: number) => ColorName} */
  color(thing, tick) {
    const { kind } = this.data.things[thing];
    return kind === "agent" && this.damage(thing, tick) > 0 ? "hurt" : kind;
  }

  /** How many agents end with no damage. */
  unhurt() {
    const { clocks, last_tick } = this.data;
    return this.agents.filter((_, agent) => {
      // The blow that removes an agent comes after its last pose.
      const nextJump = clocks.find(([since]) => since > this.lastTick(agent));
      return this.damage(agent, nextJump ? nextJump[0] - 1 : last_tick) === 0;
    }).length;
  }

  /** @param {number} tick */
  level(tick) {
    return valueAt(this.levels, tick) ?? this.levels[0][1];
  }

  /** @type {(point: Point, moment: Moment) => boolean} */
  isOnView(point, { floor, tick }) {
    return this.level(tick).isOn(point, floor, tick);
  }

  /** @param {number} tick */
  figures(tick) {
    return this.data.figures.filter(([shown, hidden]) => shown <= tick && tick < hidden).map((it) => it[2]);
  }

  /** What is painted on the floor on view, from the bottom up. @param {Moment} moment */
  squares(moment) {
    return [...this.heat(moment), ...this.danger(moment)];
  }

  /** For each dangerous square, the window that opens first. @type {(moment: Moment) => Square[]} */
  danger(moment) {
    const { danger: colors, danger_seconds } = this.data.palette;
    /** @type {Map<string, Patch>} */
    const soonest = new Map();
    for (const patch of this.data.danger) {
      if (patch[0] > moment.tick) break;
      if (patch[1] <= moment.tick || patch[5] < moment.tick || !this.isOnView(meters(patch[2]), moment)) continue;
      const spot = `${patch[2][0]} ${patch[2][2]}`;
      if (patch[4] < (soonest.get(spot)?.[4] ?? Infinity)) soonest.set(spot, patch);
    }
    return Array.from(soonest.values(), ([, , center, size, from, , damage]) => {
      const share = Math.min(1, Math.max(0, from - moment.tick) / this.data.rate / danger_seconds);
      const color = colors[Math.round(share * (colors.length - 1))];
      return { center: meters(center), size: size / 100, color, opacity: 0.22 + 0.4 * Math.min(1, damage / 100) };
    });
  }

  /**
   * The chosen agent's heat map, or else the best of all agents'. Where a lost player may be is always shown.
   * @type {(moment: Moment) => Square[]}
   */
  heat(moment) {
    const { things, palette } = this.data;
    /** @type {Map<string, Heat>} */
    const best = new Map();
    for (const square of this.data.heat) {
      const [shown, hidden, owner, center, , tenths] = square;
      if (shown > moment.tick) break;
      const isWanted = !this.isAside(owner, moment);
      if (hidden <= moment.tick || !isWanted || !this.isOnView(meters(center), moment)) continue;
      const spot = `${center[0]} ${center[2]}`;
      if (tenths >= (best.get(spot)?.[5] ?? 0)) best.set(spot, square);
    }
    return Array.from(best.values(), ([, , owner, center, size, tenths]) => {
      const color = things[owner].kind === "player" ? palette.player : palette.route;
      return { center: meters(center), size: size / 100, color, opacity: 0.05 + 0.045 * tenths };
    });
  }

  /** Whether it is an agent while another is chosen. @type {(thing: number, moment: Moment) => boolean} */
  isAside(thing, { chosen = Infinity }) {
    return thing !== chosen && Math.max(thing, chosen) < this.agents.length;
  }

  /** @param {number} tick */
  clock(tick) {
    const [since, seconds] = this.lastJump(tick);
    return `${(seconds + (tick - since) / this.data.rate).toFixed(2)} s`;
  }
}
