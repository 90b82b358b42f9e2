// The recording, and questions about it. Lengths in the data are centimeters and times are ticks.

/**
 * @typedef {[x: number, y: number, z: number]} Point
 * @typedef {{x: number, y: number, z: number, heading: number}} Pose In meters and radians.
 * @typedef {object} Thing
 * @property {string} name
 * @property {"agent" | "player" | "vehicle" | "grenade"} kind
 * @property {[number, number]} half_size In meters.
 * @property {number} first
 * @property {number[]} steps Changes of x, y, z and heading, tick after tick.
 * @property {[tick: number, text: number][]} doing
 * @property {[tick: number, reasons: [threat: number, text: number][]][]} reasons
 * @typedef {{owner: number, meaning: string, points: Point[], radius: number}} Figure
 * @typedef {[shown: number, hidden: number, center: Point, size: number,
 *   from: number, until: number, damage: number]} Patch
 * @typedef {{tick: number, kind: string, thing: number, text: string, damage: number}} Happening
 * @typedef {{height: number, bottom: number, runs: number[]}} Floor
 * @typedef {"panel" | "text" | "agent" | "hurt" | "player" | "vehicle" | "grenade" | "forecast"
 *   | "route"} ColorName
 * @typedef {object} Data
 * @property {string} title
 * @property {string} policy
 * @property {number} rate
 * @property {number} start The clock on the first tick, in seconds.
 * @property {number} last_tick
 * @property {Record<ColorName | "danger_seconds", number> & Record<"ground" | "danger", number[]>} palette
 * @property {{origin: [number, number], pixel: number, columns: number, rows: number, floors: Floor[]}} plan
 * @property {Thing[]} things
 * @property {[shown: number, hidden: number, figure: Figure][]} figures
 * @property {Patch[]} danger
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
    return this.tracks[thing][tick - this.data.things[thing].first];
  }

  /**
   * The damage that an agent has taken so far.
   * @param {number} agent
   * @param {number} tick
   */
  damage(agent, tick) {
    const blows = this.blows.filter((blow) => blow.thing === agent && blow.tick <= tick);
    return blows.reduce((sum, blow) => sum + blow.damage, 0);
  }

  /** How many agents end with no damage. */
  unhurt() {
    return this.agents.filter((_, agent) => this.damage(agent, this.data.last_tick) === 0).length;
  }

  /** @param {number} height In meters. */
  floorAt(height) {
    return Math.max(0, this.data.plan.floors.findLastIndex(({ bottom }) => bottom <= height));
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
      if (this.floorAt(y / 100) === floor && (!known || patch[4] < known[4])) {
        soonest.set(`${x} ${z}`, patch);
      }
    }
    return soonest.values();
  }

  /** @param {number} tick */
  clock(tick) {
    return `${(this.data.start + tick / this.data.rate).toFixed(2)} s`;
  }
}
