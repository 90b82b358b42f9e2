// Passes values into a WebAssembly instance and out of it, through memory that it keeps.

/**
 * @typedef {bigint} Id Names something in the world that gave it. 0n names nothing.
 * @typedef {{x: number, y: number, z: number}} Vec3Like
 * @typedef {{x: number, y: number, z: number, w: number}} QuatLike
 * @typedef {ArrayLike<Vec3Like> | ArrayLike<number>} Points Vectors, or three numbers to each.
 */

/**
 * How a type lies in memory. One that `isSized` begins with its size.
 * @template T
 * @template [Given=T]
 * @typedef {{size: number, isSized?: boolean, make(): T, read(view: DataView, at: number, into: T): T,
 *   write(view: DataView, at: number, value: Given): void}} Layout
 */

const STATUSES = /** @type {const} */ (["ok", "more", "invalid", "unknown", "limit", "file", "panic"]);
const MORE = 1;
const FIRST_BYTES = 1 << 16;
/** The ids that are remembered, at most. */
const MAX_IDS = 1 << 16;

/** A call was refused. In a batch, the good entries still took effect. */
export class SidestepError extends Error {
  /**
   * @param {(typeof STATUSES)[number]} status
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.name = "SidestepError";
    this.status = status;
  }
}

/** @type {Layout<number>} */
export const f32 = {
  size: 4,
  make: () => 0,
  read: (view, at) => view.getFloat32(at, true),
  write: (view, at, value) => view.setFloat32(at, value, true),
};

/** @type {Layout<number>} */
export const f64 = {
  size: 8,
  make: () => 0,
  read: (view, at) => view.getFloat64(at, true),
  write: (view, at, value) => view.setFloat64(at, value, true),
};

/** @type {Layout<number>} */
export const u32 = {
  size: 4,
  make: () => 0,
  read: (view, at) => view.getUint32(at, true),
  write: (view, at, value) => view.setUint32(at, value, true),
};

/** @type {Layout<number>} */
export const Bytes = {
  size: 1,
  make: () => 0,
  read: (view, at) => view.getUint8(at),
  write: (view, at, value) => view.setUint8(at, value),
};

/** @type {Layout<bigint>} */
export const u64 = {
  size: 8,
  make: () => 0n,
  read: (view, at) => view.getBigUint64(at, true),
  write: (view, at, value) => view.setBigUint64(at, value, true),
};

/** @type {Layout<boolean>} */
export const Bool = {
  size: 4,
  make: () => false,
  read: (view, at) => view.getUint32(at, true) !== 0,
  write: (view, at, value) => view.setUint32(at, value ? 1 : 0, true),
};

/** @type {Layout<Vec3Like>} */
export const Vec3 = {
  size: 12,
  make: () => ({ x: 0, y: 0, z: 0 }),
  read(view, at, into) {
    into.x = view.getFloat32(at, true);
    into.y = view.getFloat32(at + 4, true);
    into.z = view.getFloat32(at + 8, true);
    return into;
  },
  write(view, at, value) {
    view.setFloat32(at, value.x, true);
    view.setFloat32(at + 4, value.y, true);
    view.setFloat32(at + 8, value.z, true);
  },
};

/** @type {Layout<QuatLike>} */
export const Quat = {
  size: 16,
  make: () => ({ x: 0, y: 0, z: 0, w: 1 }),
  read(view, at, into) {
    Vec3.read(view, at, into);
    into.w = view.getFloat32(at + 12, true);
    return into;
  },
  write(view, at, value) {
    view.setFloat32(at, value.x, true);
    view.setFloat32(at + 4, value.y, true);
    view.setFloat32(at + 8, value.z, true);
    view.setFloat32(at + 12, value.w, true);
  },
};

/**
 * Each new bigint is garbage, so ids are looked up by their halves.
 * @type {Map<number, Map<number, bigint>>}
 */
const knownIds = new Map();
let knownCount = 0;

/** @type {Layout<Id>} */
export const id = {
  ...u64,
  read(view, at) {
    const low = view.getInt32(at, true);
    const high = view.getInt32(at + 4, true);
    const known = knownIds.get(high)?.get(low);
    if (known !== undefined) return known;
    if (++knownCount > MAX_IDS) {
      knownIds.clear();
      knownCount = 0;
    }
    const found = view.getBigUint64(at, true);
    knownIds.set(high, (knownIds.get(high) ?? new Map()).set(low, found));
    return found;
  },
};

/**
 * An enum, whose values are the names in a list.
 * @template {string} T
 * @param {string} type
 * @param {readonly T[]} names
 * @returns {Layout<T> & {number(name: T): number}}
 */
export function choice(type, names) {
  /** @param {T} name */
  function number(name) {
    const index = names.indexOf(name);
    if (index < 0) throw new TypeError(`${type} must be one of ${names.join(", ")}, not ${name}`);
    return index;
  }
  return {
    size: 4,
    number,
    make: () => names[0],
    read: (view, at) => names[view.getUint32(at, true)],
    write: (view, at, name) => view.setUint32(at, number(name), true),
  };
}

/**
 * Entries that a list no longer needs, for when one grows again.
 * @type {Map<Layout<any>, any[]>}
 */
const spares = new Map();

/** One world's instance. The arguments of a call lie one after another in a block of its memory. */
export class Native {
  world = 0;
  /** Where the length of a list is written. */
  countAt;
  /** How many entries the last `list` has room for. */
  capacity = 0;

  #bytes = new Uint8Array();
  #view = new DataView(this.#bytes.buffer);
  #block = { at: 0, size: 0 };
  #used = 0;
  /** @type {{at: number, size: number}[]} */
  #outgrown = [];
  #list = { at: 0, size: 0 };
  #entrySize = 1;

  /** @param {WebAssembly.Instance} instance */
  constructor(instance) {
    this.exports = /** @type {Record<string, any>} */ (instance.exports);
    this.countAt = this.#allocate(4).at;
    this.#list = this.#allocate(FIRST_BYTES);
  }

  /** Begins a call, and takes back the memory of the last. */
  begin() {
    for (let old; (old = this.#outgrown.pop()); ) this.exports.sidestep_free(old.at, old.size);
    this.#used = 0;
    return this;
  }

  /** @param {number} status */
  check(status) {
    if (status === 0) return;
    const bytes = this.#memory().subarray(this.exports.sidestep_last_error() >>> 0);
    throw new SidestepError(STATUSES[status], new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0))));
  }

  /**
   * WebAssembly would take null, or what is left out, for 0 or NaN.
   * @param {string} name
   * @param {number} value
   */
  number(name, value) {
    if (typeof value !== "number") throw new TypeError(`\`${name}\` must be a number, not ${value}`);
    return value;
  }

  /**
   * It would also wrap a negative number round.
   * @param {string} name
   * @param {number} value
   */
  whole(name, value) {
    if (value >>> 0 !== value) throw new TypeError(`\`${name}\` must be a whole number from 0 to 4294967295, not ${value}`);
    return value;
  }

  /**
   * Zeroed room for some entries, until the next call begins.
   * @param {Layout<any>} layout
   * @param {number} count
   */
  room({ size, isSized }, count) {
    if (!Number.isInteger(count)) throw new TypeError("a list must be an array, even if it has one entry");
    const bytes = Math.ceil((size * count + 1) / 8) * 8;
    if (this.#used + bytes > this.#block.size) {
      const old = this.#block;
      this.#block = this.#allocate(Math.max(FIRST_BYTES, 2 * this.#used + bytes));
      this.#outgrown.push(old);
      this.#used = 0;
    }
    const at = this.#block.at + this.#used;
    this.#used += bytes;
    this.#memory().fill(0, at, at + bytes);
    if (isSized) this.#view.setUint32(at, size, true);
    return at;
  }

  /**
   * @template T
   * @param {Layout<any, T>} layout
   * @param {T} value
   */
  put(layout, value) {
    const at = this.room(layout, 1);
    layout.write(this.#view, at, value);
    return at;
  }

  /**
   * @template T
   * @param {Layout<any, T>} layout
   * @param {ArrayLike<T>} values
   */
  putAll(layout, values) {
    const at = this.room(layout, values.length);
    for (let index = 0; index < values.length; index++) layout.write(this.#view, at + index * layout.size, values[index]);
    return at;
  }

  /** @param {Points} points */
  putPoints(points) {
    return this.putAll(/** @type {Layout<any>} */ (typeof points[0] === "number" ? f32 : Vec3), points);
  }

  /** @param {Points} points */
  countPoints(points) {
    if (typeof points[0] !== "number") return points.length;
    if (points.length % 3 !== 0) throw new TypeError(`points need three numbers each, not ${points.length} in all`);
    return points.length / 3;
  }

  /** @param {Uint8Array | ArrayBuffer} bytes */
  putBytes(bytes) {
    if (!(bytes instanceof Uint8Array || bytes instanceof ArrayBuffer)) throw new TypeError("bytes must be a Uint8Array or an ArrayBuffer");
    const at = this.room(Bytes, bytes.byteLength);
    this.#bytes.set(bytes instanceof ArrayBuffer ? new Uint8Array(bytes) : bytes, at);
    return at;
  }

  /** @param {string | undefined} text */
  putText(text) {
    if (text === undefined || text === null) return 0;
    if (typeof text !== "string" || text.includes("\0")) throw new TypeError("a text must be a string with no zero in it");
    // The encoder makes garbage, which the name of a fact should not.
    const at = this.room(Bytes, text.length);
    for (let index = 0; index < text.length; index++) {
      if (text.charCodeAt(index) > 127) return this.putBytes(new TextEncoder().encode(text));
      this.#bytes[at + index] = text.charCodeAt(index);
    }
    return at;
  }

  /**
   * Room for a list, which sets `capacity`.
   * @param {Layout<any>} layout
   */
  list({ size, isSized }) {
    this.#entrySize = size;
    this.capacity = Math.floor(this.#list.size / size);
    this.#memory();
    if (isSized) this.#view.setUint32(this.#list.at, size, true);
    return this.#list.at;
  }

  /**
   * Whether a list did not fit, and must be asked for again.
   * @param {number} status
   */
  outgrew(status) {
    if (status !== MORE) {
      this.check(status);
      return false;
    }
    const old = this.#list;
    this.#list = this.#allocate(Math.ceil(1.5 * this.#count() * this.#entrySize));
    this.#outgrown.push(old);
    return true;
  }

  /**
   * @template T
   * @param {Layout<T, any>} layout
   * @param {number} at
   * @param {T} [into]
   */
  get(layout, at, into = layout.make()) {
    this.#memory();
    return layout.read(this.#view, at, into);
  }

  /**
   * @template T
   * @param {Layout<T, any>} layout
   * @param {number} at
   * @param {number} count
   * @param {T[]} [into]
   */
  getAll(layout, at, count, into) {
    const all = into ?? [];
    const spare = spares.get(layout) ?? [];
    spares.set(layout, spare);
    while (all.length > count) spare.push(all.pop());
    while (all.length < count) all.push((into && spare.pop()) ?? layout.make());
    this.#memory();
    for (let index = 0; index < count; index++) all[index] = layout.read(this.#view, at + index * layout.size, all[index]);
    return all;
  }

  /**
   * @template T
   * @param {Layout<T, any>} layout
   * @param {T[]} [into]
   */
  getList(layout, into) {
    return this.getAll(layout, this.#list.at, this.#count(), into);
  }

  getBytes() {
    return this.#memory().slice(this.#list.at, this.#list.at + this.#count());
  }

  getText() {
    return new TextDecoder().decode(this.getBytes().subarray(0, -1));
  }

  #count() {
    return this.get(u32, this.countAt);
  }

  /** Any call may grow the memory, which empties older views of it. */
  #memory() {
    if (this.#bytes.length === 0) {
      this.#bytes = new Uint8Array(this.exports.memory.buffer);
      this.#view = new DataView(this.#bytes.buffer);
    }
    return this.#bytes;
  }

  /** @param {number} size */
  #allocate(size) {
    const at = size < 2 ** 31 ? this.exports.sidestep_alloc(size) >>> 0 : 0;
    if (at === 0) throw new SidestepError("limit", `there is no memory for ${size} bytes`);
    return { at, size };
  }
}
