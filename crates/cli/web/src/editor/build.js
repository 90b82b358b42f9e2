// The tab "Build": adds, copies and deletes things, and shows the form of the one that is selected.

import { button, byId, element, inputById } from "../dom.js";
import { tools } from "../gestures.js";
import { raised } from "../vector.js";
import { choose, marks, moment, planView, replay, reveal, show, shownViews, watchers } from "../viewer.js";
import { Form, attempt } from "./form.js";
import { LISTS, QUERY, SCENE } from "./schema.js";
import { isBehind, listeners, request, requestEdit, state } from "./server.js";
import { addition, duplication, entries, fileNames, itemsOf, startOf, surroundings, withConsequences } from "./things.js";
import { pathTo } from "./values.js";

/** @import { Pick } from "../plan.js" */
/** @import { Operation } from "./server.js" */
/** @import { Entry } from "./things.js" */

/** The lists whose entries have no place. */
const PLACELESS = ["events", "expect"];

const entryMenu = inputById("entry");
const [entryForm, queryForm] = [new Form(byId("fields")), new Form(byId("query-fields"), "query.")];
/** The path of the selected entry. It is empty for the scene as a whole. */
let selection = "";
/** The name of the chosen thing when the selection last followed it. @type {string | undefined} */
let followedName;
/** What the next click on a view adds. @type {((near: Pick) => void) | undefined} */
let placing;
/** What the menu's options were built for. */
let optionsOf = "";

export function isBuilding() {
  return !byId("build").hidden;
}

export function selected() {
  return entries().find(({ path }) => path === selection);
}

/** @param {string} path */
export function select(path) {
  selection = path;
  const name = selected()?.value.name;
  followedName = name;
  showEntry();
  if (replay.named(name) !== moment.chosen) choose(replay.named(name));
}

/** Says what a click on a view will do. @param {string} text */
export function prompt(text) {
  placing = undefined;
  Object.assign(byId("prompt"), { textContent: text, hidden: !text });
  for (const brush of byId("brushes").children) brush.ariaPressed = "false";
}

/** @param {boolean} builds */
export function showTab(builds) {
  byId("build").hidden = !builds;
  byId("tune").hidden = builds;
  byId("build-tab").ariaPressed = String(builds);
  byId("tune-tab").ariaPressed = String(!builds);
  prompt("");
  showEntry();
  show();
  if (builds) void learnFileNames();
}

async function learnFileNames() {
  // The banner tells of a server that is gone.
  Object.assign(fileNames, await fetch("/choices").then((answer) => answer.json()).catch(() => ({})));
  showEntry();
}

/** The ground in the middle of the view. */
export function middle() {
  const [view = planView] = shownViews();
  return view.pick(marks, view.camera.width / 2, view.camera.height / 2);
}

/** Adds an entry to a list, after a click if it needs a place. @type {(list: string, make: (near: Pick) => Operation[]) => void} */
function create(list, make) {
  const [word] = LISTS[list];
  /** @param {Pick} near */
  const put = (near) => {
    prompt("");
    const count = itemsOf(list)?.length ?? 0;
    attempt(() => {
      requestEdit(`the new ${word} ${count + 1}`, make(near));
      selection = pathTo(list, count);
    });
  };
  if (PLACELESS.includes(list)) return put(middle());
  prompt(`Click where the ${word} starts, or press Enter for the middle. Esc cancels.`);
  placing = put;
}

export function copySelected() {
  const entry = selected();
  if (entry && isBuilding()) create(entry.list, (near) => duplication(entry, near));
}

export function deleteSelected() {
  const entry = selected();
  if (!entry || !isBuilding()) return;
  requestEdit(`the deleted "${entry.title}"`, withConsequences([[entry.path, "remove"]]));
  select("");
}

/** @param {Entry[]} all */
function fillMenu(all) {
  const titles = JSON.stringify(all.map(({ path, title }) => [path, title]));
  if (titles === optionsOf) return;
  optionsOf = titles;
  const groups = Object.entries(LISTS).map(([list, [word]]) => {
    const options = all.filter((entry) => entry.list === list).map(({ title, path }) => new Option(title, path));
    return Object.assign(element("optgroup", ...options), { label: word });
  });
  entryMenu.replaceChildren(new Option("The scene", ""), ...groups.filter((group) => group.hasChildNodes()));
}

/** @param {Entry | undefined} entry */
function showQuery(entry) {
  const cover = entry?.value.take_cover;
  const query = cover && state?.queries[cover.query];
  byId("query").hidden = !cover;
  byId("own-query").hidden = Boolean(query);
  byId("query-fields").hidden = !query;
  if (!entry || !query) return;
  queryForm.show(QUERY, query, "", surroundings(), (operations) =>
    requestEdit(`\`${operations[0][0]}\` of ${cover.query}`, operations, { of: { query: entry.index } }),
  );
}

function showEntry() {
  if (!state || !isBuilding()) return;
  const entry = selected();
  fillMenu(entries());
  entryMenu.value = entry?.path ?? "";
  for (const id of ["copy", "delete"]) inputById(id).disabled = !entry;
  for (const adder of byId("adders").querySelectorAll("button")) adder.hidden = !itemsOf(adder.value);
  byId("brushes").hidden = state.scenario.level.$ !== "Tiles";
  const { type = SCENE, value = state.scenario, path = "", title = "the scene" } = entry ?? {};
  const at = entry && startOf(entry);
  const ground = at && raised(at, -replay.level(0).riseOf(at, 0));
  const near = ground && { at: ground, below: ground[1] + 1.5 };
  entryForm.show(type, value, path, surroundings(near, value.who), (operations) => {
    const field = operations[0][0].slice(path.length).replace(/^\./, "");
    requestEdit(`\`${field}\` of "${title}"`, withConsequences(operations));
  });
  showQuery(entry);
}

for (const [list, [word]] of Object.entries(LISTS)) {
  const adder = button(() => create(list, (near) => addition(list, near, selected()?.value.name)), `+ ${word}`);
  byId("adders").append(Object.assign(adder, { value: list, ariaLabel: `Add ${word}` }));
}
tools.push((view, left, top) => {
  const put = placing;
  return put && { release: (wasDragged) => wasDragged || put(view.pick(marks, left, top)) };
});
addEventListener("keydown", (event) => {
  if (event.key === "Escape") prompt("");
  if (event.key !== "Enter" || !placing) return;
  event.preventDefault();
  placing(middle());
});
listeners.push(({ mode }) => {
  inputById("build-tab").disabled = mode !== "build";
  if (mode !== "build" && isBuilding()) showTab(false);
  if (!isBehind()) showEntry();
});
// A thing that is chosen in a view or a list is selected too.
watchers.push(() => {
  const name = replay.data.things[moment.chosen ?? -1]?.name;
  const entry = name === followedName ? undefined : entries().find(({ value }) => name && value.name === name);
  followedName = name;
  if (!entry) return;
  selection = entry.path;
  showEntry();
});
entryMenu.addEventListener("change", () => {
  select(entryMenu.value);
  if (moment.chosen !== undefined) reveal(moment.chosen);
  else show();
});
byId("tune-tab").addEventListener("click", () => showTab(false));
byId("build-tab").addEventListener("click", () => showTab(true));
byId("copy").addEventListener("click", copySelected);
byId("delete").addEventListener("click", deleteSelected);
byId("own-query").addEventListener("click", () => request({ copy_query: selected()?.index }));
