// The structs and enums of sidestep.h that the wrapper uses. test.js compares them with the header.

/** An enum is the list of its values' names. */
export const enums = /** @type {const} */ ({
  Status: ["ok", "more", "invalid", "unknown", "limit", "file", "panic"],
  Coordinates: ["yUp", "zUp", "bevy", "godot", "unity", "unreal", "xy", "xyDown"],
  Winding: ["usual", "clockwise", "counterclockwise"],
  AreaShape: ["circle", "box", "cone", "line"],
  Action: ["none", "run", "wait", "hold", "crouch", "freeze", "move", "link"],
  Behavior: ["none", "dodge", "fleeVehicle", "interceptPlayer", "travel", "custom", "stepAside", "takePosition", "throw"],
  Outcome: ["none", "safe", "leastHarm", "noRoute", "offGrid", "deferred", "uncertain", "blocked"],
  PathAnswer: ["none", "go", "wait", "detour"],
  EventKind: [
    "threatNoticed", "shouted", "dodgeBegun", "dodgeEnded", "trapped", "playerReached", "gaveUp",
    "arrived", "blocked",
    "positionTaken", "positionLost", "noPosition", "positionsFound",
    "throwBegun", "threw", "noThrow", "playerLost", "playerFound",
    "guardsExit", "ambushSet", "ambushSprung", "ambushDropped",
  ],
  ShapeKind: ["segment", "circle", "rectangle"],
  Meaning: [
    "danger", "arc", "bounce", "blast", "spread", "sweep", "playerForecast", "route", "wait",
    "refuge", "destination", "meeting", "obstacle", "blockage",
    "fire", "aim", "position", "enemy", "target", "score",
  ],
});

/** A struct is its fields after `size`, in order. None has padding. */
export const structs = /** @type {const} */ ({
  Settings: {
    coordinates: "Coordinates", metersPerUnit: "f32", forward: "Vec3", winding: "Winding",
    cellSize: "f32", height: "f32", step: "f32", slope: "f32", radius: "f32", seed: "u64",
  },
  Motion: {
    given: "u32", position: "Vec3", velocity: "Vec3", rotation: "Quat", spin: "Vec3", fuse: "f32",
    age: "f32",
  },
  Area: {
    shape: "AreaShape", position: "Vec3", yaw: "f32", length: "f32", width: "f32", angle: "f32",
    height: "f32", delay: "f32", duration: "f32", damage: "f32", throughWalls: "u32",
  },
  Advice: {
    action: "Action", behavior: "Behavior", outcome: "Outcome", path: "PathAnswer", actionId: "u32",
    threat: "u64", velocity: "Vec3", destination: "Vec3", facing: "Vec3", yaw: "f32",
    leaveIn: "f32", urgency: "f32", actionAge: "f32", moveIndex: "u32",
  },
  Event: { kind: "EventKind", agent: "u64", about: "u64" },
  Stats: {
    work: "u32", forecasts: "u32", stamps: "u32", plans: "u32", deferredThreats: "u32",
    deferredAgents: "u32", longestWait: "f32",
  },
  Danger: { time: "f32", threat: "u64", position: "Vec3", damage: "f32" },
  Shape: {
    kind: "ShapeKind", thing: "u64", meaning: "Meaning", position: "Vec3", end: "Vec3",
    width: "f32", length: "f32", yaw: "f32", from: "f32", until: "f32", damage: "f32",
    reserved: "u32",
  },
});

/**
 * @typedef {{x: number, y: number, z: number}} Vec3
 * @typedef {{x: number, y: number, z: number, w: number}} Quat
 * @typedef {{f32: number, u32: number, u64: bigint, Vec3: Vec3, Quat: Quat}
 *   & {[E in keyof typeof enums]: (typeof enums)[E][number]}} Values
 * @typedef {keyof typeof structs} StructName
 */

/**
 * @template {StructName} S
 * @typedef {{-readonly [F in keyof (typeof structs)[S]]:
 *   Values[(typeof structs)[S][F] & keyof Values]}} Struct
 */

/** @type {Record<string, string[] | undefined>} */
const AXES = { Vec3: ["x", "y", "z"], Quat: ["x", "y", "z", "w"] };
/** @type {Record<string, readonly string[] | undefined>} */
const NAMES = enums;

/** @param {string} type */
const bytesOf = (type) => (type === "u64" ? 8 : 4 * (AXES[type]?.length ?? 1));

/** @param {StructName} name */
export const sizeOf = (name) =>
  Object.values(structs[name]).reduce((sum, type) => sum + bytesOf(type), 4);

/**
 * Lays out structs one after another. A field that is left out is 0.
 * @param {StructName} name
 * @param {readonly Record<string, any>[]} entries
 */
export function pack(name, entries) {
  const [size, fields] = [sizeOf(name), Object.entries(structs[name])];
  const view = new DataView(new ArrayBuffer(size * entries.length));
  let at = 0;
  for (const entry of entries) {
    view.setUint32(at, size, true);
    at += 4;
    for (const [field, type] of fields) {
      if (entry[field] !== undefined) write(view, at, field, type, entry[field]);
      at += bytesOf(type);
    }
  }
  return view;
}

/**
 * @param {DataView} view
 * @param {number} at
 * @param {string} field
 * @param {string} type
 * @param {any} value
 */
function write(view, at, field, type, value) {
  const [axes, names] = [AXES[type], NAMES[type]];
  if (names && !names.includes(value)) {
    throw new TypeError(`\`${field}\` must be one of ${names.join(", ")}, not ${value}`);
  }
  if (axes) axes.forEach((axis, index) => view.setFloat32(at + 4 * index, value[axis], true));
  else if (type === "f32") view.setFloat32(at, value, true);
  else if (type === "u64") view.setBigUint64(at, value, true);
  else view.setUint32(at, names ? names.indexOf(value) : value, true);
}

/**
 * @template {StructName} S
 * @param {S} name
 * @param {DataView} view
 * @param {number} at
 * @param {number} count
 * @returns {Struct<S>[]}
 */
export function unpack(name, view, at, count) {
  const fields = Object.entries(structs[name]);
  return Array.from({ length: count }, () => {
    /** @type {any} */
    const entry = {};
    at += 4;
    for (const [field, type] of fields) {
      entry[field] = read(view, at, type);
      at += bytesOf(type);
    }
    return entry;
  });
}

/**
 * @param {DataView} view
 * @param {number} at
 * @param {string} type
 */
function read(view, at, type) {
  const float = (index = 0) => view.getFloat32(at + 4 * index, true);
  if (type === "Vec3") return { x: float(0), y: float(1), z: float(2) };
  if (type === "f32") return float();
  if (type === "u64") return view.getBigUint64(at, true);
  const number = view.getUint32(at, true);
  return NAMES[type]?.[number] ?? number;
}
