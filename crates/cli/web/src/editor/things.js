// The entries of the scenario's lists, and the edits that keep them fitting together.

import { minus, plus } from "../vector.js";
import { ACTIONS, LISTS, NEEDED_BY } from "./schema.js";
import { state } from "./server.js";
import { fresh, grounding, partsOf, pathTo, placesOf, ron, tidy } from "./values.js";

/** @import { Pick } from "../plan.js" */
/** @import { Point } from "../vector.js" */
/** @import { Type, Value } from "./schema.js" */
/** @import { Operation } from "./server.js" */
/** @import { Surroundings } from "./values.js" */

/** @typedef {{list: string, index: number, path: string, type: Type, value: Value, title: string}} Entry */

export const BOXES = "level[0]";
/** The lists whose entries an event can happen to. */
const EVENTFUL = ["agents", "players", "vehicles", "grenades"];

/** The profiles, threat kinds and position queries that could be named. @type {Record<string, string[]>} */
export const fileNames = {};

/** `undefined` for the boxes of a level that has none. @type {(list: string) => Value[] | undefined} */
export function itemsOf(list) {
  const scenario = state?.scenario ?? {};
  return list === BOXES ? scenario.level?.[0] : (scenario[list] ?? []);
}

/** @type {(list: string, index: number, value: Value) => string} */
function titleOf(list, index, value) {
  if (list === "events") return `${value.time} s: ${value.who}, ${value.does.$}`;
  return value.name ?? (list === "expect" ? `${value.$}: ${value[0]}` : `${LISTS[list][0]} ${index + 1}`);
}

/** @type {(lists?: string[]) => Entry[]} */
export function entries(lists = Object.keys(LISTS)) {
  return lists.flatMap((list) =>
    (itemsOf(list) ?? []).map((value, index) => {
      return { list, index, path: pathTo(list, index), type: LISTS[list][1], value, title: titleOf(list, index, value) };
    }),
  );
}

/** @param {string} name */
function listOf(name) {
  return entries(EVENTFUL).find(({ value }) => value.name === name)?.list ?? "grenades";
}

/** @type {(near?: Pick, who?: string) => Surroundings} `who` is the subject of an event. */
export function surroundings(near, who) {
  /** @param {string} among */
  const names = (among) => {
    const used = among === "profiles" ? (state?.profiles.map(({ name }) => name) ?? []) : [];
    if (among !== "things" && !(among in LISTS)) return [...new Set([...used, ...(fileNames[among] ?? [])])];
    return entries(among === "things" ? EVENTFUL : [among]).map(({ value }) => value.name);
  };
  return { names, near, subject: who && listOf(who) };
}

/** Where an entry starts, if it has a place. @type {(entry: {list: string, type: Type, value: Value}) => Point | undefined} */
export function startOf({ list, type, value }) {
  if (list === BOXES) return [(value.min[0] + value.max[0]) / 2, value.min[1], (value.min[2] + value.max[2]) / 2];
  return placesOf(type, value, "")[0]?.value;
}

/** A word and a number that is none of some names, by default those of all things. @param {string} word */
export function freeName(word, names = entries().map(({ value }) => value.name)) {
  const taken = new Set(names);
  const stem = word.replace(/ \d+$/, "");
  let number = 1;
  while (taken.has(`${stem} ${number}`)) number++;
  return `${stem} ${number}`;
}

/** @type {(box: Value, way: Point) => Value} */
export function shifted(box, way) {
  return { ...box, min: plus(box.min, way).map(tidy), max: plus(box.max, way).map(tidy) };
}

/** Adds a new entry. One that names a thing names `who` if it can. @type {(list: string, near: Pick, who?: string) => Operation[]} */
export function addition(list, near, who) {
  const [word, type, more = []] = LISTS[list];
  const candidates = surroundings().names(list === "events" ? "things" : "agents");
  const name = candidates.find((it) => it === who) ?? candidates[0];
  const around = surroundings(near, list === "events" ? name : undefined);
  let value = fresh(type, around);
  for (const key of more) value[key] = fresh(type.fields?.[key] ?? type, around);
  if ("name" in value) value.name = freeName(word);
  if (list === "events" || list === "expect") value[list === "events" ? "who" : 0] = name;
  if (list === BOXES) value = shifted(value, near.at);
  return [[list, { push: ron(type, value) }], ...grounding(type, value, pathTo(list, itemsOf(list)?.length ?? 0), near)];
}

/** Adds a copy that starts elsewhere, and is otherwise the same. @type {(entry: Entry, near: Pick) => Operation[]} */
export function duplication(entry, near) {
  const { list, type } = entry;
  const value = list === BOXES ? shifted(entry.value, minus(near.at, startOf(entry) ?? near.at)) : { ...entry.value };
  if ("name" in value) value.name = freeName(value.name);
  const start = placesOf(type, value, pathTo(list, itemsOf(list)?.length ?? 0)).slice(0, 1);
  return [[list, { push: ron(type, value) }], ...start.map(({ path }) => moving(path, near))];
}

/** @type {(path: string, to: Pick) => Operation} */
export function moving(path, { at: [x, , z], below }) {
  return [path, { stand: { x: Number(x.toFixed(1)), z: Number(z.toFixed(1)), below } }];
}

/** Each value that names a thing or the grenade that it throws. @param {Entry} thing */
function references({ value: { name, throw_at } }) {
  const names = throw_at ? [name, `${name}_grenade`] : [name];
  const isThing = (/** @type {Type} */ { among = "" }) => among === "things" || among in LISTS;
  return entries().flatMap((entry) =>
    partsOf(entry.type, entry.value, entry.path)
      .filter(({ type, value }) => isThing(type) && names.includes(value))
      .map((part) => ({ ...part, entry })),
  );
}

/** Adds what must change with these operations: names follow a new name, and nothing outlives what it needs. @type {(operations: Operation[]) => Operation[]} */
export function withConsequences(operations) {
  const all = entries();
  const done = [...operations];
  /** The entries that go. @type {Set<string>} */
  const gone = new Set();
  for (const [path, action] of done) {
    const entry = all.find((it) => path === it.path || path.startsWith(`${it.path}.`));
    if (!entry) continue;
    const field = path.slice(entry.path.length + 1);
    if (action === "remove" && field === "") {
      gone.add(path);
      done.push(...references(entry).map((it) => /** @type {Operation} */ ([it.holder ?? it.entry.path, "remove"])));
    } else if (action === "remove" && field in NEEDED_BY) {
      const unmet = all.filter(({ value }) => value.$ === NEEDED_BY[field] && value[0] === entry.value.name);
      unmet.forEach((it) => gone.add(it.path));
    } else if (action !== "remove" && "set" in action && field === "name") {
      for (const { path, value } of references(entry)) {
        done.push([path, { set: `${action.set.slice(0, -1)}${value.slice(entry.value.name.length)}"` }]);
      }
    } else if (action !== "remove" && "set" in action && field === "who" && operations.length === done.length) {
      const around = surroundings(undefined, JSON.parse(action.set));
      if (around.subject !== listOf(entry.value.who)) done.push([`${entry.path}.does`, { set: ron(ACTIONS, fresh(ACTIONS, around)) }]);
    }
  }
  // From the last to the first, so that each index still holds.
  const removals = all.filter(({ path }) => gone.has(path)).reverse();
  return [...done.filter(([path]) => !gone.has(path)), ...removals.map(({ path }) => /** @type {Operation} */ ([path, "remove"]))];
}
