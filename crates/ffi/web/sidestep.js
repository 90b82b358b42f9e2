// Sidestep for browsers and Node. layout.js has every call; this file makes some more comfortable.

import { Calls, SettingsLayout } from "./layout.js";
import { Bytes, Native, u32 } from "./native.js";

export { SidestepError } from "./native.js";

/**
 * @import { Area, Danger, Motion, Settings } from "./layout.js"
 * @import { Id, Points } from "./native.js"
 * @typedef {{vertices: Points, indices: ArrayLike<number>}} Mesh
 * @typedef {Mesh | {rows: string[], tileSize: number} | {baked: Uint8Array | ArrayBuffer} | {empty: true}} Level
 */

const UNLIMITED = 0xffffffff;
const TILES = ".#_";

/**
 * Compiles the library's module, once for any number of worlds.
 * @param {URL | string} [url] Where it is served, if that is not beside this file.
 */
export async function load(url = new URL("./sidestep_ffi.wasm", import.meta.url)) {
  // Node does not fetch files.
  const files = url instanceof URL && url.protocol === "file:" && globalThis.process?.getBuiltinModule("fs");
  if (files) return WebAssembly.compile(files.readFileSync(url));
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} could not be fetched: ${response.status}`);
  return WebAssembly.compile(await response.arrayBuffer());
}

/**
 * @param {Native} it
 * @param {Level} level
 * @returns {[string, ...number[]]} The call that makes a world of it, and that call's arguments.
 */
function putLevel(it, level) {
  if ("empty" in level) return ["sidestep_world_empty"];
  if ("baked" in level) return ["sidestep_world_from_baked", it.putBytes(level.baked), level.baked.byteLength];
  if ("vertices" in level) {
    const { vertices, indices } = level;
    const count = it.countPoints(vertices);
    return ["sidestep_world_from_triangles", it.putPoints(vertices), count, it.putAll(u32, indices), indices.length];
  }
  const columns = level.rows[0]?.length ?? 0;
  const bad = level.rows.findIndex((row) => row.length !== columns || /[^.#_]/.test(row));
  if (bad >= 0) throw new TypeError(`row ${bad + 1} must have ${columns} of the tiles ${TILES}`);
  const tiles = Array.from(level.rows.join(""), (tile) => TILES.indexOf(tile));
  return ["sidestep_world_from_tiles", it.putAll(Bytes, tiles), tiles.length, columns, level.tileSize];
}

/** A level with its agents, players and threats. */
export class World extends Calls {
  /**
   * Bakes a level: a mesh, a baked file, rows of `.` (floor), `#` (wall) and `_` (pit), or nothing
   * yet, for one that is streamed. Each world has its own memory, which is collected with it.
   * @param {WebAssembly.Module} module From `load`.
   * @param {Level} level
   * @param {Settings} [settings]
   */
  static async create(module, level, settings = {}) {
    const it = new Native(await WebAssembly.instantiate(module));
    const [call, ...given] = putLevel(it, level);
    const worldAt = it.room(u32, 1);
    it.check(it.exports[call](it.put(SettingsLayout, settings), ...given, worldAt));
    it.world = it.get(u32, worldAt);
    return new World(it);
  }

  /**
   * @param {Id} profile
   * @param {Motion} motion
   * @param {number} [team] It hears its members' warnings.
   */
  addAgent(profile, motion, team) {
    return this.addAgents(profile, [motion], team)[0];
  }

  /** @param {Motion} motion */
  addPlayer(motion) {
    return this.addPlayers([motion])[0];
  }

  /**
   * Adds a projectile or a vehicle.
   * @param {Id} kind
   * @param {Motion} motion
   * @param {number} [team]
   */
  addThreat(kind, motion, team) {
    return this.addThreats(kind, [motion], team)[0];
  }

  /**
   * @param {Area} area
   * @param {number} [team]
   */
  addArea(area, team) {
    return this.addAreas([area], team)[0];
  }

  /**
   * The worst danger at each place between two times: to an agent, or to a body of some radius.
   * @param {Points} places
   * @param {{agent?: Id, radius?: number, from?: number, until?: number}} [options]
   * @param {Danger[]} [into]
   */
  dangerAt(places, options, into) {
    return this.dangerAtAsInC(options?.agent ?? 0n, options?.radius ?? 0, places, options?.from ?? 0, options?.until ?? Infinity, into);
  }

  /**
   * @param {Id} agent
   * @param {number | null} limit Null lifts the cap.
   */
  limitSpeed(agent, limit) {
    super.limitSpeed(agent, limit ?? Infinity);
  }

  /** @param {number} units The work that each update may do. Infinity defers nothing. */
  setBudget(units) {
    if (!(units >= 0)) throw new RangeError(`a budget must be 0 or more, not ${units}`);
    super.setBudget(Math.min(Math.floor(units), UNLIMITED));
  }
}
