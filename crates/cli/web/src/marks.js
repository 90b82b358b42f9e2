// What both views draw over the level: tracks, forecasts, sight lines, blasts and names.

import { sights } from "./sight.js";
import { distance, meters, minus, raised } from "./vector.js";

/** @import { Pen } from "./pen.js" */
/** @import { ColorName, Figure, Moment, Replay } from "./replay.js" */
/** @import { Point } from "./vector.js" */

/** @typedef {[color: ColorName, opacity: number, width: number, dashed: boolean]} Style */

/** The opacity of what is on another floor. */
export const FAINT = 0.25;
/** The smallest radius at which a body is drawn, in pixels. */
export const MIN_BODY = 5;
/** A blast is drawn for this many ticks. */
const FLASH = 24;
/** In a crowd, names appear only at this many pixels to a meter or more. */
const NAMING_SCALE = 30;
const CROWD = 24;
/** A grenade has bounced if its speed changes by this much in two ticks, in m/s. */
const JOLT = 1.8;

/** The style of each meaning of a figure, whether it is a ring, and its words in the legend. @type {Record<string, [Style, boolean, string]>} */
export const FIGURES = {
  arc: [["forecast", 0.95, 2, true], false, "forecast flight"],
  bounce: [["forecast", 0.9, 1.5, false], true, "forecast bounce"],
  blast: [["forecast", 0.9, 1.5, true], true, "forecast blast"],
  spread: [["forecast", 0.45, 1, true], true, "how far that may be off"],
  sweep: [["forecast", 0.45, 1, true], false, "forecast drive"],
  player: [["player", 0.9, 1.5, true], false, "a player's forecast way"],
  meeting: [["player", 0.9, 2, false], true, "where a hunter means to meet them"],
  route: [["route", 0.95, 2, false], false, "route"],
  wait: [["route", 0.95, 4, false], true, "a wait on it"],
  refuge: [["route", 0.95, 2, false], true, "its refuge, goal or position"],
  destination: [["route", 0.95, 2, false], true, "its refuge, goal or position"],
  position: [["route", 0.95, 2, false], true, "its refuge, goal or position"],
  obstacle: [["vehicle", 0.9, 1.5, false], false, "obstacle"],
  blockage: [["hurt", 0.9, 1.5, true], true, "what it ran into"],
  fire: [["gun", 0.95, 2, false], false, "line of fire"],
  aim: [["gun", 0.5, 1, true], false, "a gun between bursts"],
  enemy: [["gun", 0.95, 2, false], true, "a point to hide from"],
  target: [["player", 0.9, 2, false], true, "a point to keep in sight"],
};

/** Where a grenade really bounces. @type {(replay: Replay, thing: number) => Point[]} */
export function bounces(replay, thing) {
  const path = replay.path(thing, 0, Infinity);
  const jolts = path.map((_, at) =>
    at < 2 || at + 2 >= path.length ? 0
    : (distance(minus(path[at + 2], path[at]), minus(path[at], path[at - 2])) * replay.data.rate) / 2,
  );
  return path.filter((_, at) => jolts[at] > JOLT && jolts[at] > jolts[at - 1] && jolts[at] >= jolts[at + 1]);
}

export class Marks {
  /**
   * @param {Replay} replay
   * @param {Moment} moment
   */
  constructor(replay, moment) {
    this.replay = replay;
    this.moment = moment;
    this.squares = replay.squares(moment);
    this.figures = replay.figures(moment.tick);
    this.sights = sights(replay, moment, this.figures);
    /** All that is there now, with agents last so that they are drawn on top. */
    this.present = replay.data.things.flatMap((thing, index) => {
      const pose = moment.tick < (replay.blasts.get(index) ?? Infinity) ? replay.pose(index, moment.tick) : undefined;
      if (!pose) return [];
      const [color, height] = [replay.color(index, moment.tick), replay.height(index, moment.tick)];
      return { ...thing, ...pose, index, color, height, opacity: this.opacity(pose.at) };
    }).reverse();
  }

  /** @param {Point} point */
  opacity(point) {
    return this.replay.isOnView(point, this.moment) ? 1 : FAINT;
  }

  /** @param {Pen} pen */
  drawLines(pen) {
    for (const { index } of this.present) this.drawTrail(pen, index);
    for (const figure of this.figures) this.drawFigure(pen, figure);
    for (const { from, to, stop } of this.sights) {
      const opacity = this.opacity(to);
      pen.line([from, stop ?? to]).stroke("gun", 0.9 * opacity, 1);
      if (stop) pen.line([stop, to]).stroke("text", 0.6 * opacity, 1, true).cross(stop).stroke("text", opacity, 2);
    }
    for (const [thing, tick] of this.replay.blasts) this.drawBlast(pen, thing ?? 0, tick);
  }

  /** Each part of a line is faint unless it is on the floor on view. @type {(pen: Pen, points: Point[], style: Style) => void} */
  drawPath(pen, points, [color, opacity, width, dashed]) {
    const shares = points.map((point) => this.opacity(point));
    const share = (/** @type {number} */ end) => Math.min(shares[end - 1], shares[end]);
    for (let start = 0, end = 1; end < points.length; end++) {
      if (end + 1 < points.length && share(end + 1) === share(end)) continue;
      pen.line(points.slice(start, end + 1)).stroke(color, opacity * share(end), width, dashed);
      start = end;
    }
  }

  /** @type {(pen: Pen, figure: Figure) => void} */
  drawFigure(pen, { owner, meaning, points, radius }) {
    const [[color, usual, width, dashed]] = FIGURES[meaning];
    const [path, opacity] = [points.map(meters), this.replay.isAside(owner, this.moment) ? usual * 0.35 : usual];
    if (path.length === 1) pen.ring(path[0], radius / 100).stroke(color, opacity * this.opacity(path[0]), width, dashed);
    else if (meaning === "fire") pen.line(path).fill(color, 0.35 * this.opacity(path[0]));
    this.drawPath(pen, path, [color, opacity, width, dashed]);
  }

  /**
   * A body leaves its recent past. A threat shows its true future too, to set against the forecast.
   * @type {(pen: Pen, thing: number) => void}
   */
  drawTrail(pen, thing) {
    const { replay, moment: { tick } } = this;
    const [{ kind }, span] = [replay.data.things[thing], 3 * replay.data.rate];
    const [first, last] = replay.stretch(thing, tick);
    const end = kind === "grenade" ? last : Math.min(last, kind === "vehicle" ? tick + span : tick);
    const path = replay.path(thing, Math.max(first, tick - span), end, kind === "grenade" ? 1 : 5);
    this.drawPath(pen, path, [kind, 0.5, 1.5, false]);
    if (kind !== "grenade") return;
    for (const point of bounces(replay, thing)) pen.disc(point, 2.5).fill(kind, 0.9 * this.opacity(point));
  }

  /** @type {(pen: Pen, thing: number, tick: number) => void} */
  drawBlast(pen, thing, tick) {
    const age = this.moment.tick - tick;
    const at = this.replay.pose(thing, tick)?.at;
    if (!at || age < 0 || age >= FLASH || this.replay.lastJump(this.moment.tick)[0] > tick) return;
    const fade = this.opacity(at) * (1 - age / FLASH);
    const radius = Math.max(MIN_BODY, this.replay.data.things[thing].half_size[0] * pen.camera.scale);
    pen.disc(at, radius).fill("grenade", 0.35 * fade).stroke("grenade", fade, 2);
  }

  /** @param {Pen} pen */
  drawNames(pen) {
    const { scale, pitch } = pen.camera;
    const isUncrowded = this.present.length <= CROWD || scale >= NAMING_SCALE;
    const chosenFirst = this.present.toSorted((a, b) => Number(b.index === this.moment.chosen) - Number(a.index === this.moment.chosen));
    for (const { index, name, kind, at, half_size, height, color, opacity } of chosenFirst) {
      const isChosen = index === this.moment.chosen;
      const radius = Math.max(MIN_BODY, kind === "grenade" ? 0 : half_size[0] * scale) + (isChosen ? 6 : 0);
      if (isChosen) pen.ring(at, radius / scale).stroke("text", 1, 1.5);
      if (!isChosen && !(isUncrowded && opacity === 1 && kind !== "shot")) continue;
      const blast = this.replay.blasts.get(index);
      const fuse = blast === undefined ? "" : ` ${((blast - this.moment.tick) / this.replay.data.rate).toFixed(1)} s`;
      pen.label(name + fuse, raised(at, height), radius * Math.sin(pitch) + 6, color);
    }
  }

  /** The thing that is drawn nearest to a pixel, within so many. @type {(pen: Pen, left: number, top: number, reach: number) => number | undefined} */
  thingAt({ camera }, left, top, reach) {
    let [nearest, least] = [/** @type {number | undefined} */ (undefined), reach];
    for (const { index, kind, at, half_size, height, opacity } of this.present) {
      const [x, y] = camera.place(raised(at, height / 2));
      const gap = Math.hypot(x - left, y - top) - (kind === "grenade" ? 0 : half_size[0] * camera.scale);
      // What is on the floor on view comes first.
      const rank = opacity === 1 ? Math.max(0, gap) : Math.max(reach - 1, gap + reach / 2);
      if (rank <= least) [nearest, least] = [index, rank];
    }
    return nearest;
  }
}
