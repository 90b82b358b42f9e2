// The recording, and questions about it. Lengths in the data are centimeters and times are ticks.

/**
 * @typedef {[x: number, y: number, z: number]} Point
 * @typedef {{x: number, y: number, z: number, heading: number}} Pose In meters and radians.
 * @typedef {object} Thing
 * @property {string} name
 * @property {"agent" | "player" | "vehicle" | "grenade" | "shot" | "gun"} kind
 * @property {[number, number]} half_size In meters.
 * @property {number} first
 * @property {number[]} steps Changes of x, y, z and heading, tick after tick.
 * @property {[from: number, until: number][]} gaps When it is absent. Equal ticks mark a jump.
 * @property {[tick: number, text: number][]} doing
 * @property {[tick: number, reasons: [threat: number, text: number][]][]} reasons
 * @typedef {{owner: number, meaning: string, points: Point[], radius: number}} Figure
 * @typedef {[shown: number, hidden: number, center: Point, size: number,
 *   from: number, until: number, damage: number]} Patch
 * @typedef {[shown: number, hidden: number, owner: number, center: Point, size: number, tenths: number]} Heat
 * @typedef {{tick: number, kind: string, thing: number | null, text: string, damage: number}} Happening
 * @typedef {[tick: number, runs: [start: number, length: number, value: number][]]} Change
 * @typedef {{height: number, bottom: number, runs: number[], changes: Change[]}} Floor
 * @typedef {{origin: [number, number], pixel: number, columns: number, rows: number, floors: Floor[]}} Plan
 * @typedef {"panel" | "text" | "agent" | "hurt" | "player" | "vehicle" | "grenade" | "forecast"
 *   | "route" | "shot" | "gun"} ColorName
 * @typedef {object} Data
 * @property {string} title
 * @property {string} policy
 * @property {number} rate
 * @property {[tick: number, seconds: number][]} clocks The game's clock at first, and wherever it jumps.
 * @property {number} last_tick
 * @property {Record<ColorName | "danger_seconds", number> & Record<"ground" | "danger", number[]>} palette
 * @property {Plan} plan
 * @property {[tick: number, plan: Plan][]} later_plans
 * @property {Thing[]} things
 * @property {[shown: number, hidden: number, figure: Figure][]} figures
 * @property {Patch[]} danger
 * @property {Heat[]} heat
 * @property {Happening[]} events
 * @property {string[]} texts
 * @property {string[]} failed
 * @typedef {{tick: number, floor: number, chosen: number | undefined}} Moment What is on view.
 */

/** @param {number} color As 0xRRGGBB. */
export function css(color) {
  return `#${color.toString(16).padStart(6, "0")}`;
}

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
function decodePoses({ steps }) {
  /** @type {Pose[]} */
  const poses = [];
  const sum = [0, 0, 0, 0];
  for (let at = 0; at < steps.length; at += 4) {
    const [x, y, z, degrees] = sum.map((_, axis) => (sum[axis] += steps[at + axis]));
    poses.push({ x: x / 100, y: y / 100, z: z / 100, heading: (degrees * Math.PI) / 180 });
  }
  return poses;
}

export class Replay {
  /** @param {Data} data */
  constructor(data) {
    this.data = data;
    this.tracks = data.things.map(decodePoses);
    this.blows = data.events.filter(({ kind }) => kind === "hurt");
    this.blasts = new Map(data.events.filter(({ kind }) => kind === "blast").map((it) => [it.thing, it.tick]));
    /** Agents come first among the things, so these share their indices. */
    this.agents = data.things.filter(({ kind }) => kind === "agent");
  }

  /**
   * @param {number} thing
   * @param {number} tick
   * @returns {Pose | undefined}
   */
  pose(thing, tick) {
    const { first, gaps } = this.data.things[thing];
    return gaps.some(([from, until]) => from <= tick && tick < until) ? undefined : this.tracks[thing][tick - first];
  }

  /**
   * The first and last tick of the unbroken part of a track around a tick.
   * @type {(thing: number, tick: number) => [number, number]}
   */
  stretch(thing, tick) {
    const { first, gaps } = this.data.things[thing];
    const start = gaps.findLast(([, until]) => until <= tick)?.[1] ?? first;
    const end = gaps.find(([from]) => from > tick)?.[0] ?? first + this.tracks[thing].length;
    return [start, end - 1];
  }

  /** The last jump of the game's clock up to a tick, or its start. @param {number} tick */
  lastJump(tick) {
    return this.data.clocks.findLast(([since]) => since <= tick) ?? this.data.clocks[0];
  }

  /**
   * The damage that an agent has taken so far. A loaded save undoes earlier blows.
   * @param {number} agent
   * @param {number} tick
   */
  damage(agent, tick) {
    const [since] = this.lastJump(tick);
    const blows = this.blows.filter((blow) => blow.thing === agent && since <= blow.tick && blow.tick <= tick);
    return blows.reduce((sum, blow) => sum + blow.damage, 0);
  }

  /** How many agents end with no damage. */
  unhurt() {
    const { clocks, last_tick } = this.data;
    return this.agents.filter(({ first }, agent) => {
      // The blow that removes an agent comes after its last pose.
      const nextJump = clocks.find(([since]) => since >= first + this.tracks[agent].length);
      return this.damage(agent, nextJump ? nextJump[0] - 1 : last_tick) === 0;
    }).length;
  }

  /** The plan of the level on a tick. @param {number} tick */
  plan(tick) {
    return valueAt(this.data.later_plans, tick) ?? this.data.plan;
  }

  /** @type {(height: number, tick: number) => number} The height is in meters. */
  floorAt(height, tick) {
    return Math.max(0, this.plan(tick).floors.findLastIndex(({ bottom }) => bottom <= height));
  }

  /**
   * For each dangerous square on view, the window that opens first.
   * @param {Moment} moment
   */
  danger({ tick, floor }) {
    /** @type {Map<string, Patch>} */
    const soonest = new Map();
    for (const patch of this.data.danger) {
      if (patch[0] > tick) break;
      if (patch[1] <= tick || patch[5] < tick) continue;
      const [x, y, z] = patch[2];
      const known = soonest.get(`${x} ${z}`);
      if (this.floorAt(y / 100, tick) === floor && (!known || patch[4] < known[4])) {
        soonest.set(`${x} ${z}`, patch);
      }
    }
    return soonest.values();
  }

  /**
   * The squares on view of the chosen agent's heat map. With nobody chosen, the best of all agents'.
   * Where a lost player may be is always shown.
   * @param {Moment} moment
   */
  heat({ tick, floor, chosen }) {
    /** @type {Map<string, Heat>} */
    const best = new Map();
    for (const square of this.data.heat) {
      const [shown, hidden, owner, [x, y, z], , tenths] = square;
      if (shown > tick) break;
      const isWanted = owner === (chosen ?? owner) || this.data.things[owner].kind === "player";
      if (hidden <= tick || !isWanted || this.floorAt(y / 100, tick) !== floor) continue;
      if (tenths >= (best.get(`${x} ${z}`)?.[5] ?? 0)) best.set(`${x} ${z}`, square);
    }
    return best.values();
  }

  /** @param {number} tick */
  clock(tick) {
    const [since, seconds] = this.lastJump(tick);
    return `${(seconds + (tick - since) / this.data.rate).toFixed(2)} s`;
  }
}
