// Calls the C interface inside a WebAssembly instance.

import { enums } from "./layout.js";

/** A call was refused. In a batch, the good entries still took effect. */
export class SidestepError extends Error {
  /**
   * @param {(typeof enums.Status)[number]} status
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.name = "SidestepError";
    this.status = status;
  }
}

/** @typedef {number | bigint | string | ArrayBufferView} Argument */

export class Native {
  /** @type {Record<string, any>} */
  #exports;
  /** @type {[number, number][]} */
  #borrowed = [];

  /** @param {WebAssembly.Instance} instance */
  constructor(instance) {
    this.#exports = instance.exports;
  }

  /** Any call may grow the memory, which makes older views of it useless. */
  get view() {
    return new DataView(this.#exports.memory.buffer);
  }

  /**
   * Borrows room for results until the next `call` ends.
   * @param {number} bytes
   * @param {number} [size] The `size` of the first struct, if it is for structs.
   */
  room(bytes, size) {
    bytes = Math.max(bytes, 4);
    const at = this.#exports.sidestep_alloc(bytes) >>> 0;
    if (at === 0) throw new SidestepError("limit", `there is no memory for ${bytes} bytes`);
    this.#borrowed.push([at, bytes]);
    if (size) this.view.setUint32(at, size, true);
    return at;
  }

  /**
   * Calls `sidestep_NAME`, with texts and arrays copied in, and then reads its results.
   * @template [T=void]
   * @param {string} name
   * @param {Argument[]} args
   * @param {(view: DataView) => T} [read]
   * @returns {T}
   */
  call(name, args, read) {
    try {
      const status = enums.Status[this.#exports[`sidestep_${name}`](...args.map(this.#pass))];
      if (status !== "ok" && status !== "more") {
        throw new SidestepError(status, this.text(this.#exports.sidestep_last_error() >>> 0));
      }
      return /** @type {T} */ (read?.(this.view));
    } finally {
      for (const [at, bytes] of this.#borrowed.splice(0)) this.#exports.sidestep_free(at, bytes);
    }
  }

  /** @param {number} at */
  text(at) {
    const bytes = new Uint8Array(this.view.buffer, at);
    return new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0)));
  }

  /** @param {Argument} value */
  #pass = (value) => {
    const data = typeof value === "string" ? new TextEncoder().encode(`${value}\0`) : value;
    if (!ArrayBuffer.isView(data)) return data;
    const at = this.room(data.byteLength);
    const bytes = new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
    new Uint8Array(this.view.buffer, at).set(bytes);
    return at;
  };
}
