// Sidestep for browsers and Node. sidestep.h explains each call and field under the same name.

import { pack, sizeOf, unpack } from "./layout.js";
import { Native } from "./native.js";

export { SidestepError } from "./native.js";

/**
 * @import { Quat, Struct, Vec3 } from "./layout.js"
 * @import { Argument } from "./native.js"
 * @typedef {Partial<Struct<"Settings">>} Settings
 * @typedef {{position: Vec3, velocity?: Vec3, rotation?: Quat, spin?: Vec3, fuse?: number,
 *   age?: number}} Motion
 * @typedef {{vertices: ArrayLike<number>, indices: ArrayLike<number>}} Mesh
 * @typedef {Mesh | {rows: string[], tileSize: number} | {baked: Uint8Array}} Level
 */

const NO_TEAM = 0xffffffff;
const UNLIMITED = 0xffffffff;
/** In the order of their flags. */
/** Room for the text of a kind with as many materials as it may have. */
const KIND_BYTES = 1 << 16;
const OPTIONAL = /** @type {const} */ (["velocity", "rotation", "spin", "fuse"]);
const TILES = ".#_";

/** @param {Motion[]} motions */
function packMotions(motions) {
  // A game's own objects may hold these as getters, which a spread would lose.
  const entries = motions.map(({ position, velocity, rotation, spin, fuse, age }) => {
    if (!position) throw new TypeError("a motion needs a `position`");
    const entry = { given: 0, position, velocity, rotation, spin, fuse, age };
    OPTIONAL.forEach((field, bit) => (entry.given |= Number(entry[field] !== undefined) << bit));
    return entry;
  });
  return pack("Motion", entries);
}

/** @param {Vec3[]} points */
const packPoints = (points) => Float32Array.from(points.flatMap(({ x, y, z }) => [x, y, z]));

/** @param {Mesh} mesh */
function packMesh({ vertices, indices }) {
  if (vertices.length % 3 !== 0) throw new TypeError("`vertices` needs three numbers to a vertex");
  return [Float32Array.from(vertices), vertices.length / 3, Uint32Array.from(indices), indices.length];
}

/**
 * @param {Level} level
 * @returns {[string, Argument[]]}
 */
function packLevel(level) {
  if ("baked" in level) return ["baked", [level.baked, level.baked.length]];
  if ("vertices" in level) return ["triangles", packMesh(level)];
  const columns = level.rows[0]?.length ?? 0;
  const bad = level.rows.findIndex((row) => row.length !== columns || /[^.#_]/.test(row));
  if (bad >= 0) throw new TypeError(`row ${bad + 1} must have ${columns} of the tiles ${TILES}`);
  const tiles = Uint8Array.from(level.rows.join(""), (tile) => TILES.indexOf(tile));
  return ["tiles", [tiles, tiles.length, columns, level.tileSize]];
}

/** A level with its agents, players and threats. Ids are bigints. */
export class World {
  #native;
  #handle;

  /**
   * Bakes a level: a mesh, a baked file, or rows of `.` (floor), `#` (wall) and `_` (pit). Each
   * world has its own memory, which is collected with it.
   * @param {WebAssembly.Module} module The compiled sidestep_ffi.wasm.
   * @param {Level} level
   * @param {Settings} [settings]
   */
  static async create(module, level, settings = {}) {
    return new World(await WebAssembly.instantiate(module), level, settings);
  }

  /**
   * @private
   * @param {WebAssembly.Instance} instance
   * @param {Level} level
   * @param {Settings} settings
   */
  constructor(instance, level, settings) {
    this.#native = new Native(instance);
    const [source, args] = packLevel(level);
    const out = this.#native.room(4);
    const all = [pack("Settings", [settings]), ...args, out];
    this.#handle = this.#native.call(`world_from_${source}`, all, (view) => view.getUint32(out, true));
  }

  /**
   * Loads a profile from a file's RON text, or a shipped one. Loading a name again replaces it.
   * @param {string} name
   * @param {string} [text]
   */
  loadProfile(name, text) {
    return this.#id("load_profile", name, text ?? 0);
  }

  /**
   * Loads a kind of projectile or vehicle from RON text, or "frag" or "truck".
   * @param {string} name
   * @param {string} [text]
   */
  loadThreatKind(name, text) {
    return this.#id("load_threat_kind", name, text ?? 0);
  }

  /**
   * @param {bigint} profile
   * @param {Motion} motion
   */
  addAgent(profile, motion, team = 0) {
    return this.#id("add_agents", profile, team, packMotions([motion]), 1);
  }

  /** @param {Motion} motion */
  addPlayer(motion) {
    return this.#id("add_players", packMotions([motion]), 1);
  }

  /**
   * @param {bigint} kind
   * @param {Motion} motion
   */
  addThreat(kind, motion, team = NO_TEAM) {
    return this.#id("add_threats", kind, team, packMotions([motion]), 1);
  }

  /** @param {Partial<Struct<"Area">>} area */
  addArea(area, team = NO_TEAM) {
    return this.#id("add_areas", team, pack("Area", [area]), 1);
  }

  /**
   * @param {bigint[]} ids
   * @param {Motion[]} motions
   */
  observe(ids, motions) {
    if (ids.length !== motions.length) throw new TypeError("each id needs one motion");
    this.#call("observe", [BigUint64Array.from(ids), packMotions(motions), ids.length]);
  }

  /** @param {bigint[]} ids */
  remove(ids) {
    this.#call("remove", [BigUint64Array.from(ids), ids.length]);
  }

  /**
   * @param {bigint} agent
   * @param {Vec3} place
   */
  goTo(agent, place) {
    this.#call("go_to", [agent, packPoints([place])]);
  }

  /**
   * @param {bigint} agent
   * @param {Vec3[]} path
   * @param {number} speed
   */
  follow(agent, path, speed) {
    this.#call("follow", [agent, packPoints(path), path.length, speed]);
  }

  /**
   * @param {bigint} agent
   * @param {bigint} player
   */
  chase(agent, player) {
    this.#call("chase", [agent, player]);
  }

  /** @param {bigint} agent */
  cancelOrder(agent) {
    this.#call("cancel_order", [agent]);
  }

  /** @param {number} dt Seconds since the last update. */
  update(dt) {
    this.#call("update", [dt]);
  }

  /**
   * How each agent should move. The action "none" leaves it to the game.
   * @param {bigint[]} agents
   */
  advice(agents) {
    const [ids, out] = [BigUint64Array.from(agents), this.#room("Advice", agents.length)];
    return this.#call("advice", [ids, ids.length, out], (view) => unpack("Advice", view, out, ids.length));
  }

  /**
   * The worst danger at each place between two times: to an agent, or to a body of some radius.
   * @param {Vec3[]} places
   * @param {{agent?: bigint, radius?: number, from?: number, until?: number}} [options]
   */
  dangerAt(places, { agent = 0n, radius = 0, from = 0, until = Infinity } = {}) {
    const out = this.#room("Danger", places.length);
    const args = [agent, radius, packPoints(places), places.length, from, until, out];
    return this.#call("danger_at", args, (view) => unpack("Danger", view, out, places.length));
  }

  /** @param {number} units The work that each update may do. Infinity defers nothing. */
  setBudget(units) {
    if (!(units >= 0)) throw new RangeError(`a budget must be 0 or more, not ${units}`);
    this.#call("set_budget", [Math.min(units, UNLIMITED)]);
  }

  /**
   * Stops or resumes learning physics and spreads. What has been learned stays in use.
   * @param {boolean} learning
   */
  setLearning(learning) {
    this.#call("set_learning", [learning ? 1 : 0]);
  }

  /**
   * The text of a threat kind's file, with what has been learned of a live threat's kind.
   * @param {bigint} threat
   */
  learnedKind(threat) {
    const [text, count] = [this.#native.room(KIND_BYTES), this.#native.room(4)];
    const args = [threat, text, KIND_BYTES, count];
    return this.#call("learned_kind", args, () => this.#native.text(text));
  }

  /** What the last update did, and what it had to put off. */
  stats() {
    const out = this.#room("Stats", 1);
    return this.#call("stats", [out], (view) => unpack("Stats", view, out, 1)[0]);
  }

  /** All that changes while the world runs. The level, profiles, kinds and budget are left out. */
  save() {
    return this.#bytes("save", 1 << 16);
  }

  /** @param {Uint8Array} bytes A save of a world with this level or an older one, and these profiles. */
  restore(bytes) {
    this.#call("restore", [bytes, bytes.length]);
  }

  /** @param {Uint8Array} bytes A save whose level has been rebuilt so much that it seems unrelated. */
  restoreOnAnyLevel(bytes) {
    this.#call("restore_on_any_level", [bytes, bytes.length]);
  }

  /** What happened in the last update. */
  events() {
    return this.#list("events", "Event", 32);
  }

  /** Shapes that show the danger, the forecasts and the routes. */
  debugShapes() {
    return this.#list("debug_shapes", "Shape", 4096);
  }

  /**
   * Says in a sentence why an agent did or did not react to a threat.
   * @param {bigint} agent
   * @param {bigint} threat
   */
  explain(agent, threat) {
    const [text, count] = [this.#native.room(1024), this.#native.room(4)];
    return this.#call("explain", [agent, threat, text, 1024, count], () => this.#native.text(text));
  }

  /**
   * @template [T=void]
   * @param {string} name
   * @param {Argument[]} args
   * @param {(view: DataView) => T} [read]
   */
  #call(name, args, read) {
    return this.#native.call(name, [this.#handle, ...args], read);
  }

  /**
   * @param {string} name
   * @param {Argument[]} args
   */
  #id(name, ...args) {
    const out = this.#native.room(8);
    return this.#call(name, [...args, out], (view) => view.getBigUint64(out, true));
  }

  /**
   * @param {"Advice" | "Danger" | "Event" | "Shape" | "Stats"} struct
   * @param {number} count
   */
  #room(struct, count) {
    return this.#native.room(count * sizeOf(struct), sizeOf(struct));
  }

  /**
   * @param {string} name
   * @param {number} capacity
   * @returns {Uint8Array}
   */
  #bytes(name, capacity) {
    const [out, length] = [this.#native.room(capacity), this.#native.room(4)];
    const found = this.#call(name, [out, capacity, length], (view) => {
      const count = view.getUint32(length, true);
      return count > capacity ? count : new Uint8Array(view.buffer, out, count).slice();
    });
    return typeof found === "number" ? this.#bytes(name, found) : found;
  }

  /**
   * @template {"Event" | "Shape"} S
   * @param {string} name
   * @param {S} struct
   * @param {number} capacity
   * @returns {Struct<S>[]}
   */
  #list(name, struct, capacity) {
    const [out, length] = [this.#room(struct, capacity), this.#native.room(4)];
    const found = this.#call(name, [out, capacity, length], (view) => {
      const count = view.getUint32(length, true);
      return count > capacity ? count : unpack(struct, view, out, count);
    });
    return typeof found === "number" ? this.#list(name, struct, found) : found;
  }
}
