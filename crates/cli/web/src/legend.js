// Says what every mark means.

import { byId, css, element } from "./dom.js";
import { FIGURES } from "./marks.js";

/** @import { ColorName, Palette } from "./replay.js" */

/** @typedef {[shape: string, color: ColorName | "wall" | "note", words: string]} Key The shape is a list of CSS classes. */

/** @type {Key[]} */
const KEYS_OF_THINGS = [
  ["dot", "agent", "agent"],
  ["dot", "hurt", "hurt agent"],
  ["dot", "player", "player"],
  ["square", "vehicle", "vehicle"],
  ["dot", "grenade", "grenade or shot"],
  ["dot", "gun", "gun"],
  ["ring", "text", "chosen"],
  ["dot faint", "agent", "on another floor, or behind a wall"],
  ["square", "wall", "wall; lighter floor is higher, and black is a drop"],
  ["line faint", "grenade", "where it really goes"],
  ["dot small", "grenade", "real bounce"],
  ["dot large faint", "grenade", "blast"],
  ["square faint", "route", "good position"],
  ["square faint", "player", "where a lost player may be"],
  ["line thin", "gun", "sight line"],
  ["cross", "text", "the cover that stops it"],
  ["pin", "hurt", "a blow, on the timeline"],
  ["pin", "forecast", "a blast"],
  ["pin", "route", "an order carried out"],
  ["pin", "note", "a decision"],
  ["pin", "text", "a loaded save"],
];

/** @param {Key[]} keys */
export function addToLegend(keys) {
  for (const [shape, color, words] of keys) {
    const mark = Object.assign(element("i"), { className: shape });
    mark.style.color = `var(--${color})`;
    byId("legend").append(element("li", mark, ` ${words}`));
  }
}

/** Gives the page its colors too. @param {Palette} palette */
export function fillLegend(palette) {
  for (const [name, color] of Object.entries({ ...palette, wall: palette.ground[2] })) {
    if (Number.isInteger(color)) document.body.style.setProperty(`--${name}`, css(Number(color)));
  }
  byId("ramp").style.background = `linear-gradient(to right, ${palette.danger.map(css).join()})`;
  byId("horizon").textContent = `in ${palette.danger_seconds} s`;
  addToLegend(KEYS_OF_THINGS);
  for (const [[color, opacity, width, dashed], isRing, words] of new Map(Object.values(FIGURES).map((it) => [it[2], it])).values()) {
    const shape = [isRing ? "ring" : "line", dashed && "dashed", opacity <= 0.5 && "faint", width > 2 && "thick"];
    addToLegend([[shape.filter(Boolean).join(" "), color, words]]);
  }
}
