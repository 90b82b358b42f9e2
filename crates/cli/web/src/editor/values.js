// Makes, walks and writes values by their types.

import { plus } from "../vector.js";

/** @import { Pick } from "../plan.js" */
/** @import { Type, Value } from "./schema.js" */
/** @import { Operation } from "./server.js" */

/**
 * @typedef {object} Surroundings What a new value is made from.
 * @property {(among: string) => string[]} names
 * @property {Pick} [near] Where new places are put.
 * @property {string} [subject] Leaves out the variants that are for other things.
 * @typedef {{type: Type, value: Value, path: string, holder: string | undefined}} Part `holder` is the path of the nearest optional field around it.
 */

/** @type {(path: string, key: string | number) => string} */
export function pathTo(path, key) {
  return Number.isInteger(Number(key)) ? `${path}[${key}]` : path ? `${path}.${key}` : String(key);
}

/** @type {(value: number) => number} To the centimeter. */
export function tidy(value) {
  return Number(value.toFixed(2));
}

/** The types of the fields of a struct, or of a choice's variant. @type {(type: Type, value: Value) => [string, Type][]} */
export function fieldsOf(type, value) {
  return Object.entries((type.is === "choice" ? type.fields?.[value.$] : type)?.fields ?? {});
}

/** @type {(type: Type, around: Surroundings) => string[]} */
export function variantsOf({ fields = {} }, { subject }) {
  return Object.keys(fields).filter((name) => (fields[name].subject ?? subject) === subject);
}

/** A new value, with only the fields that it must have. It throws if there is nothing for it to name. @type {(type: Type, around: Surroundings, variant?: string) => Value} */
export function fresh(type, around, variant) {
  const { is, first, item, among = "" } = type;
  if (is === "name") {
    const name = first ?? around.names(among)[0];
    if (name === undefined) throw new RangeError(`That needs one of the scenario's ${among}, and it has none.`);
    return name;
  }
  if (is === "tuple" && type.rise !== undefined) return plus(around.near?.at ?? [0, 0, 0], first).map((it) => Number(it.toFixed(1)));
  if (item) return Array.from({ length: first }, () => fresh(item, around));
  if (!type.fields) return first;
  const value = is === "choice" ? { $: variant ?? variantsOf(type, around)[0] } : {};
  const needed = fieldsOf(type, value).filter(([, field]) => !field.absence);
  return { ...value, ...Object.fromEntries(needed.map(([key, field]) => [key, fresh(field, around)])) };
}

/** A value and all that is written inside it. @type {(type: Type, value: Value, path: string, holder?: string) => Part[]} */
export function partsOf(type, value, path, holder) {
  if (value === undefined || value === null) return [];
  const own = { type, value, path, holder: type.absence && type.absence !== "usual" ? path : holder };
  /** @type {[string | number, Type][]} */
  const inner = type.item ? value.map((/** @type {Value} */ _, /** @type {number} */ at) => [at, type.item]) : fieldsOf(type, value);
  return [own, ...inner.flatMap(([key, field]) => partsOf(field, value[key], pathTo(path, key), own.holder))];
}

/** @type {(type: Type, value: Value, path: string) => Part[]} */
export function placesOf(type, value, path) {
  return partsOf(type, value, path).filter((part) => part.type.rise !== undefined);
}

/** Puts each place of a new value at its height over the ground. @type {(type: Type, value: Value, path: string, near?: Pick) => Operation[]} */
export function grounding(type, value, path, near) {
  const below = near?.below ?? 0;
  return placesOf(type, value, path).map(({ type: { rise }, value: [x, , z], path }) => [path, { stand: { x, z, below, rise } }]);
}

/** @type {(type: Type, value: Value) => string} */
export function ron(type, value) {
  const { is, item } = type;
  if (is === "text" || is === "name") return `"${value.replaceAll("\\", "\\\\").replaceAll('"', '\\"')}"`;
  if (is === "switch" || type.isWhole) return String(value);
  if (is === "number") return Number.isInteger(value) ? value.toFixed(1) : String(value);
  if (is === "tuple") return `(${value.map((/** @type {number} */ part) => ron({ is: "number" }, part)).join(", ")})`;
  if (item) return `[${value.map((/** @type {Value} */ entry) => ron(item, entry)).join(", ")}]`;
  const stated = fieldsOf(type, value).filter(([key]) => (value[key] ?? null) !== null);
  const inside = stated.map(([key, field]) => (Number.isInteger(Number(key)) ? "" : `${key}: `) + ron(field, value[key]));
  return is === "struct" ? `(${inside.join(", ")})` : inside.length > 0 ? `${value.$}(${inside.join(", ")})` : value.$;
}
