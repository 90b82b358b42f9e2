// A form for any value that the schema describes. Each control asks for an edit of just its own part.

import { button, byId, element } from "../dom.js";
import { numberBox } from "./number.js";
import { CURVE_POINTS } from "./schema.js";
import { fieldsOf, fresh, grounding, pathTo, ron, tidy, variantsOf } from "./values.js";

/** @import { Type, Value } from "./schema.js" */
/** @import { Operation } from "./server.js" */
/** @import { Surroundings } from "./values.js" */

/**
 * @typedef {object} Control
 * @property {string} key Forms whose controls have the same keys look alike.
 * @property {Value} value
 * @property {(value: Value) => void} display
 * @property {(value: Value) => Operation[]} edit
 */

/** Does something that may need a thing of which the scenario has none, and says so if it does. @param {() => void} action */
export function attempt(action) {
  try {
    action();
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    byId("problem").textContent = error.message;
  }
}

/** @type {(className: string, ...content: (string | Node)[]) => HTMLElement} */
function box(className, ...content) {
  return Object.assign(element("div", ...content), { className });
}

/** What is added to a list: a place or a curve's point comes after the last. @type {(list: Type, items: Value[], around: Surroundings) => Value} */
function nextItem(list, items, around) {
  const [last, item = list] = [items.at(-1), list.item];
  if (last && list === CURVE_POINTS) return [tidy(last[0] + 1), last[1]];
  return last && item.rise !== undefined ? [tidy(last[0] + 2), last[1], last[2]] : fresh(item, around);
}

export class Form {
  /** @type {Control[]} */
  controls = [];
  /** @type {Surroundings} */
  around = { names: () => [] };
  /** @type {(operations: Operation[]) => void} */
  send = () => {};

  /**
   * @param {HTMLElement} node
   * @param {string} title Begins the label of each control.
   */
  constructor(node, title = "") {
    this.node = node;
    this.title = title;
    this.base = "";
    node.classList.add("form");
  }

  /**
   * Elements are kept while they fit, so that the focus stays and no click is lost.
   * @type {(type: Type, value: Value, path: string, around: Surroundings, send: Form["send"]) => void}
   */
  show(type, value, path, around, send) {
    const mounted = this.controls;
    Object.assign(this, { controls: [], base: path, around, send });
    const nodes = this.build(type, value, path);
    const keys = (/** @type {Control[]} */ controls) => controls.map(({ key }) => key).join("\n");
    if (keys(mounted) === keys(this.controls)) {
      this.controls = this.controls.map(({ value, edit }, at) => Object.assign(mounted[at], { value, edit }));
    } else {
      const focused = this.node.contains(document.activeElement) ? document.activeElement?.ariaLabel : undefined;
      this.node.replaceChildren(box("field", ...nodes));
      [...this.node.querySelectorAll("input")].find(({ ariaLabel }) => ariaLabel === focused)?.focus();
    }
    for (const { display, value } of this.controls) display(value);
  }

  /** @param {string} path */
  label(path) {
    return (this.title + path.slice(this.base.length)).replace(/^\./, "") || "kind";
  }

  /**
   * `make` gives a control's element and how to show a value there. It is passed what to call with a new one.
   * @type {(key: string, value: Value, edit: Control["edit"], make: (act: (value: Value) => void) => [Element, Control["display"]]) => Element}
   */
  add(key, value, edit, make) {
    const [node, display] = make((entered) => {
      attempt(() => this.send(control.edit(entered)));
    });
    const control = { key: `${this.base} ${key}`, value, display, edit };
    this.controls.push(control);
    return node;
  }

  /** @type {(label: string, text: string, edit: () => Operation[]) => Element} */
  button(label, text, edit) {
    return this.add(label, null, edit, (act) => [Object.assign(button(() => act(null), text), { ariaLabel: label }), () => {}]);
  }

  /** @type {(label: string, value: boolean, edit: Control["edit"]) => Element} */
  checkbox(label, value, edit) {
    return this.add(label, value, edit, (act) => {
      const input = Object.assign(element("input"), { type: "checkbox", ariaLabel: label, onchange: () => act(input.checked) });
      return [input, (shown) => (input.checked = shown)];
    });
  }

  /** @type {(label: string, value: string, choices: string[], edit: Control["edit"]) => Element} */
  menu(label, value, choices, edit) {
    const all = [...new Set([...choices, value])];
    return this.add(`${label} ${all}`, value, edit, (act) => {
      const menu = element("select", ...all.map((choice) => new Option(choice, choice)));
      return [Object.assign(menu, { ariaLabel: label, onchange: () => act(menu.value) }), (shown) => (menu.value = shown)];
    });
  }

  /** @type {(label: string, value: string, edit: Control["edit"]) => Element} */
  text(label, value, edit) {
    return this.add(label, value, edit, (act) => {
      const input = Object.assign(element("input"), { type: "text", ariaLabel: label });
      let isTyping = false;
      input.oninput = () => (isTyping = true);
      input.onchange = () => {
        if (isTyping) act(input.value);
        isTyping = false;
      };
      return [input, (shown) => isTyping || (input.value = shown)];
    });
  }

  /** @type {(type: Type, path: string, value: Value) => Operation[]} */
  setNew(type, path, value) {
    return [[path, { set: ron(type, value) }], ...grounding(type, value, path, this.around.near)];
  }

  /** `stated` is undefined where the file leaves a value out. @type {(type: Type, stated: Value, path: string) => Node[]} */
  build(type, stated, path) {
    const [label, value] = [this.label(path), stated ?? fresh(type, this.around)];
    /** @type {Control["edit"]} */
    const set = (entered) => [[path, { set: ron(type, entered) }]];
    switch (type.is) {
      case "number":
        return [this.add(label, value, set, (act) => numberBox(label, act, { step: type.isWhole ? 1 : undefined }))];
      case "text":
        return [this.text(label, value, set)];
      case "switch":
        return [this.checkbox(label, value, set)];
      case "name":
        return [this.menu(label, value, this.around.names(type.among ?? ""), set)];
      case "tuple":
        return (type.labels ?? []).map((part, at) => {
          /** @type {Control["edit"]} */
          const edit = (entered) => (stated ? [[pathTo(path, at), { set: ron({ is: "number" }, entered) }]] : set(value.with(at, entered)));
          return this.add(`${label} ${part}`, value[at], edit, (act) => numberBox(`${label} ${part}`, act, { step: 0.1 }));
        });
      case "list":
        return [this.list(type, value, path)];
      case "struct":
        return [box("nested", ...this.fields(type, value, path))];
      case "choice":
        return this.choice(type, value, path);
    }
  }

  /** @type {(type: Type, items: Value[], path: string) => Node} */
  list(type, items, path) {
    const { item = type } = type;
    const rows = items.map((value, at) => {
      const own = pathTo(path, at);
      return box("field item", ...this.build(item, value, own), this.button(`remove ${this.label(own)}`, "✕", () => [[own, "remove"]]));
    });
    const adder = this.button(`add to ${this.label(path)}`, "Add", () => {
      const value = nextItem(type, items, this.around);
      return [[path, { push: ron(item, value) }], ...grounding(item, value, pathTo(path, items.length), this.around.near)];
    });
    return box("nested", ...(type === CURVE_POINTS ? [this.add(`${path} graph`, items, () => [], graph)] : []), ...rows, adder);
  }

  /** @type {(type: Type, value: Value, path: string) => Node[]} */
  choice(type, value, path) {
    const menu = this.menu(this.label(path), value.$, variantsOf(type, this.around), (variant) => {
      const next = fresh(type, this.around, variant);
      // What both variants have stays.
      for (const [key, field] of fieldsOf(type, next)) {
        if (fieldsOf(type, value).some((old) => old[0] === key && old[1].is === field.is)) next[key] = value[key];
      }
      return [[path, { set: ron(type, next) }]];
    });
    const fields = fieldsOf(type, value);
    if (fields.length === 0 || fields[0][0] === "0") {
      return [menu, ...fields.flatMap(([key, field]) => this.build(field, value[key], pathTo(path, key)))];
    }
    return [menu, box("nested", ...this.fields(type, value, path))];
  }

  /** @type {(type: Type, value: Value, path: string) => Node[]} */
  fields(type, value, path) {
    const all = fieldsOf(type, value);
    return all.map(([key, field]) => {
      const [own, stated] = [pathTo(path, key), value[key] ?? undefined];
      if ((field.absence ?? "usual") === "usual") return box("field", element("label", key), ...this.build(field, stated, own));
      const rivals = all.filter(([other, { absence }]) => field.absence === "order" && absence === "order" && value[other]);
      const toggle = this.checkbox(`has ${this.label(own)}`, stated !== undefined, (wanted) => {
        if (!wanted) return [[own, "remove"]];
        const removals = rivals.map(([other]) => /** @type {Operation} */ ([pathTo(path, other), "remove"]));
        return [...removals, ...this.setNew(field, own, fresh(field, this.around))];
      });
      return box("field", element("label", toggle, ` ${key}`), ...(stated === undefined ? [] : this.build(field, stated, own)));
    });
  }
}

/** A picture of a curve. @type {() => [Element, Control["display"]]} */
function graph() {
  const canvas = Object.assign(element("canvas"), { className: "curve", width: 480, height: 88 });
  /** @param {[number, number][]} points */
  const display = (points) => {
    const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    const [first, last, most] = [points[0][0], points[points.length - 1][0], Math.max(1, ...points.map(([, y]) => y))];
    const pixels = points.map(([x, y]) => [40 + (400 * (x - first)) / (last - first || 1), 80 - (72 * y) / most]);
    pen.reset();
    for (const [x, y] of [[0, pixels[0][1]], ...pixels, [480, pixels[pixels.length - 1][1]]]) pen.lineTo(x, y);
    Object.assign(pen, { strokeStyle: getComputedStyle(document.body).getPropertyValue("--route"), lineWidth: 3 });
    pen.stroke();
  };
  return [canvas, display];
}
