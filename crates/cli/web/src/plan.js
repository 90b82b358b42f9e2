// Draws the level from above: x runs to the right and z down.

import { css } from "./replay.js";

/** @import { ColorName, Figure, Floor, Moment, Point, Pose, Replay } from "./replay.js" */

/** Room shown around the action, in meters. */
const MARGIN = 8;
/** A blast is drawn for this many ticks. */
const FLASH = 24;
/** The smallest radius at which a body is drawn, in pixels. */
const MIN_BODY = 5;
/** A click this near an agent chooses it, in pixels. */
const CLICK_REACH = 18;
/** In a crowd, names appear only at this many pixels to a meter or more. */
const NAMING_SCALE = 14;
const CROWD = 24;

/** @type {Record<string, [color: ColorName, opacity: number, width: number, dashed: boolean]>} */
const STYLES = {
  arc: ["forecast", 0.95, 2, true],
  bounce: ["forecast", 0.9, 1.5, false],
  blast: ["forecast", 0.9, 1.5, true],
  spread: ["forecast", 0.45, 1, true],
  sweep: ["forecast", 0.45, 1, true],
  player: ["player", 0.9, 1.5, true],
  meeting: ["player", 0.9, 2, false],
  route: ["route", 0.95, 2, false],
  wait: ["route", 0.95, 4, false],
  refuge: ["route", 0.95, 2, false],
  destination: ["route", 0.95, 2, false],
  obstacle: ["vehicle", 0.9, 1.5, false],
  blockage: ["hurt", 0.9, 1.5, true],
  fire: ["gun", 0.95, 2, false],
  aim: ["gun", 0.5, 1, true],
  position: ["route", 0.95, 2, false],
  enemy: ["gun", 0.95, 2, false],
  target: ["player", 0.9, 2, false],
};

export class MapView {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Replay} replay
   */
  constructor(canvas, replay) {
    this.canvas = canvas;
    this.replay = replay;
    this.palette = replay.data.palette;
    this.pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    /**
     * The floor last painted, after so many of its changes.
     * @type {{floor: Floor, count: number, sheet: OffscreenCanvas} | undefined}
     */
    this.painted = undefined;
    /** The place in the middle of the view, and the pixels to a meter. */
    this.camera = { x: 0, z: 0, scale: 1 };
  }

  /** A picture of the floor on view, with the doors and parts of that moment. @param {Moment} moment */
  paintFloor(moment) {
    const { columns, rows, floors } = this.replay.plan(moment.tick);
    const floor = floors[moment.floor];
    const count = floor.changes.findLastIndex(([tick]) => tick <= moment.tick) + 1;
    if (this.painted?.floor === floor && this.painted.count === count) return this.painted.sheet;
    const image = new ImageData(columns, rows);
    const pixels = new DataView(image.data.buffer);
    /** @type {(start: number, length: number, value: number) => void} */
    const paint = (start, length, value) => {
      const color = this.palette.ground[value] * 256 + 255;
      for (let at = start; at < start + length; at++) pixels.setUint32(4 * at, color);
    };
    for (let run = 0, at = 0; run < floor.runs.length; run += 2) {
      paint(at, floor.runs[run + 1], floor.runs[run]);
      at += floor.runs[run + 1];
    }
    for (const [, runs] of floor.changes.slice(0, count)) runs.forEach((run) => paint(...run));
    const sheet = new OffscreenCanvas(columns, rows);
    sheet.getContext("2d")?.putImageData(image, 0, 0);
    this.painted = { floor, count, sheet };
    return sheet;
  }

  /** Frames everything that happens inside the level of a tick. @param {number} tick */
  fit(tick) {
    const { replay } = this;
    const plan = replay.plan(tick);
    const { origin, pixel, columns, rows } = plan;
    const poses = replay.tracks.flatMap((track, thing) =>
      track.filter((_, age) => replay.plan(replay.data.things[thing].first + age) === plan),
    );
    /** @type {(axis: "x" | "z", start: number, end: number) => [number, number]} */
    const span = (axis, start, end) => {
      const low = Math.max(start, poses.reduce((least, pose) => Math.min(least, pose[axis]), end) - MARGIN);
      const high = Math.min(end, poses.reduce((most, pose) => Math.max(most, pose[axis]), start) + MARGIN);
      return poses.length > 0 && low < high ? [low, high] : [start, end];
    };
    const [west, east] = span("x", origin[0], origin[0] + columns * pixel);
    const [north, south] = span("z", origin[1], origin[1] + rows * pixel);
    const { clientWidth, clientHeight } = this.canvas;
    const scale = 0.96 * Math.min(clientWidth / (east - west), clientHeight / (south - north));
    this.camera = { x: (west + east) / 2, z: (north + south) / 2, scale: scale || 1 };
  }

  /** @type {(right: number, down: number) => void} In pixels. */
  pan(right, down) {
    this.camera.x -= right / this.camera.scale;
    this.camera.z -= down / this.camera.scale;
  }

  /** Zooms so that what lies under a pixel stays there. @param {number} factor */
  zoom(factor, left = this.canvas.clientWidth / 2, top = this.canvas.clientHeight / 2) {
    const [right, down] = [left - this.canvas.clientWidth / 2, top - this.canvas.clientHeight / 2];
    this.pan(-right, -down);
    this.camera.scale = Math.min(400, Math.max(0.05, this.camera.scale * factor));
    this.pan(right, down);
  }

  /** @type {(x: number, z: number) => [number, number]} From meters to pixels. */
  place(x, z) {
    const { camera } = this;
    return [
      (x - camera.x) * camera.scale + this.canvas.width / devicePixelRatio / 2,
      (z - camera.z) * camera.scale + this.canvas.height / devicePixelRatio / 2,
    ];
  }

  /** @type {(moment: Moment, left: number, top: number) => number | undefined} */
  agentAt({ tick, floor }, left, top) {
    const gaps = this.replay.agents.map((agent, index) => {
      const pose = this.replay.pose(index, tick);
      if (!pose || this.replay.floorAt(pose.y, tick) !== floor) return Infinity;
      const [x, y] = this.place(pose.x, pose.z);
      return Math.hypot(x - left, y - top) - agent.half_size[0] * this.camera.scale;
    });
    const least = Math.min(...gaps);
    return least <= CLICK_REACH ? gaps.indexOf(least) : undefined;
  }

  /** @param {Moment} moment */
  draw(moment) {
    const { canvas, pen } = this;
    const { figures, things } = this.replay.data;
    const plan = this.replay.plan(moment.tick);
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    pen.fillStyle = css(this.palette.ground[0]);
    pen.fillRect(0, 0, canvas.width, canvas.height);
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.imageSmoothingEnabled = false;
    pen.lineCap = pen.lineJoin = "round";
    pen.font = "600 12px system-ui, sans-serif";
    pen.textAlign = "center";
    const pixel = plan.pixel * this.camera.scale;
    pen.drawImage(this.paintFloor(moment), ...this.place(...plan.origin), plan.columns * pixel, plan.rows * pixel);
    this.drawHeat(moment);
    this.drawDanger(moment);
    for (let index = things.length - 1; index >= 0; index--) this.drawTrail(index, moment);
    for (const [shown, hidden, figure] of figures) {
      if (shown <= moment.tick && moment.tick < hidden) this.drawFigure(figure, moment);
    }
    for (let index = things.length - 1; index >= 0; index--) this.drawThing(index, moment);
  }

  /** @param {Moment} moment */
  drawDanger(moment) {
    const { danger, danger_seconds } = this.palette;
    const last = danger.length - 1;
    for (const [, , center, size, from, , damage] of this.replay.danger(moment)) {
      const left = Math.max(0, from - moment.tick) / this.replay.data.rate;
      const color = danger[Math.min(last, Math.round((left / danger_seconds) * last))];
      this.square(center, size, color, 0.22 + 0.4 * Math.min(1, damage / 100));
    }
  }

  /** @param {Moment} moment */
  drawHeat(moment) {
    for (const [, , owner, center, size, tenths] of this.replay.heat(moment)) {
      const color = this.replay.data.things[owner].kind === "player" ? "player" : "route";
      this.square(center, size, this.palette[color], 0.05 + 0.045 * tenths);
    }
  }

  /** @type {(center: Point, size: number, color: number, opacity: number) => void} In centimeters. */
  square([x, , z], size, color, opacity) {
    // Squares end on whole pixels, so that neighbors leave no seam.
    const snap = (/** @type {number} */ value) => Math.round(value * devicePixelRatio) / devicePixelRatio;
    const [west, north] = this.place((x - size / 2) / 100, (z - size / 2) / 100).map(snap);
    const [east, south] = this.place((x + size / 2) / 100, (z + size / 2) / 100).map(snap);
    Object.assign(this.pen, { fillStyle: css(color), globalAlpha: opacity });
    this.pen.fillRect(west, north, east - west, south - north);
  }

  /** @type {(figure: Figure, moment: Moment) => void} */
  drawFigure({ owner, meaning, points, radius }, { tick, floor, chosen }) {
    if (!points.some(([, y]) => this.replay.floorAt(y / 100, tick) === floor)) return;
    const [color, opacity, width, dashed] = STYLES[meaning];
    const aside = chosen !== undefined && owner !== chosen && owner < this.replay.agents.length;
    const pixels = points.map(([x, , z]) => this.place(x / 100, z / 100));
    if (pixels.length === 1) this.circle(pixels[0], Math.max(4, (radius / 100) * this.camera.scale));
    else this.line(pixels);
    if (meaning === "fire") this.fill(color, 0.35);
    this.stroke(color, aside ? opacity * 0.35 : opacity, width, dashed);
  }

  /**
   * A body leaves its recent past. A threat shows its true future too, to set against the forecast.
   * @type {(index: number, moment: Moment) => void}
   */
  drawTrail(index, moment) {
    const { kind, first } = this.replay.data.things[index];
    const pose = this.replay.pose(index, moment.tick);
    if (!pose) return;
    const [age, span] = [moment.tick - first, 3 * this.replay.data.rate];
    const end = { agent: age, player: age, vehicle: age + span, grenade: Infinity, shot: age, gun: age }[kind];
    const [start, last] = this.replay.stretch(index, moment.tick);
    const poses = this.replay.tracks[index].slice(Math.max(start - first, age - span), Math.min(end, last - first) + 1);
    this.line(poses.map(({ x, z }) => this.place(x, z)));
    this.stroke(kind, 0.5 * this.opacity(pose, moment), 1.5);
  }

  /** @type {(index: number, moment: Moment) => void} */
  drawThing(index, moment) {
    const { kind, name, half_size } = this.replay.data.things[index];
    const blast = this.replay.blasts.get(index) ?? Infinity;
    const pose = this.replay.pose(index, Math.min(moment.tick, blast));
    if (!pose || moment.tick >= blast + FLASH || this.replay.lastJump(moment.tick)[0] > blast) return;
    const { pen } = this;
    const { scale } = this.camera;
    const [x, y] = this.place(pose.x, pose.z);
    const opacity = this.opacity(pose, moment);
    const color = kind === "agent" && this.replay.damage(index, moment.tick) > 0 ? "hurt" : kind;
    let reach = Math.max(MIN_BODY, half_size[0] * scale);
    if (moment.tick >= blast) {
      const fade = opacity * (1 - (moment.tick - blast) / FLASH);
      this.circle([x, y], reach);
      this.fill(color, 0.35 * fade);
      this.stroke(color, fade, 2);
      return;
    }
    pen.save();
    pen.translate(x, y);
    pen.rotate(-pose.heading);
    if (kind === "vehicle") {
      const [across, along] = half_size.map((half) => half * scale);
      pen.beginPath();
      pen.roundRect(-across, -along, 2 * across, 2 * along, across / 4);
      this.fill(color, opacity);
      const [nose, wing] = [along * 0.7, across * 0.6];
      this.line([[-wing, nose - wing], [0, nose], [wing, nose - wing]]);
      this.stroke("panel", opacity, 2);
      reach = Math.abs(across * Math.sin(pose.heading)) + Math.abs(along * Math.cos(pose.heading));
    } else {
      const isBall = kind === "grenade" || kind === "shot";
      if (kind === "grenade") reach = MIN_BODY - 1;
      this.circle([0, 0], reach);
      this.stroke("panel", opacity, 3);
      this.fill(color, opacity);
      if (!isBall) {
        this.line([[0, 0], [0, reach + 3]]);
        this.stroke(color, opacity, 3);
      }
    }
    pen.restore();
    if (index === moment.chosen) {
      reach += 6;
      this.circle([x, y], reach);
      this.stroke("text", 1, 1.5);
    }
    const uncrowded = this.replay.data.things.length <= CROWD || scale >= NAMING_SCALE;
    if (index === moment.chosen || (uncrowded && opacity === 1 && kind !== "shot")) {
      const fuse = blast === Infinity ? "" : ` ${((blast - moment.tick) / this.replay.data.rate).toFixed(1)} s`;
      pen.beginPath();
      this.stroke("panel", 1, 3);
      pen.strokeText(name + fuse, x, y - reach - 6);
      this.fill(color, 1);
      pen.fillText(name + fuse, x, y - reach - 6);
    }
  }

  /** @type {(pose: Pose, moment: Moment) => number} What is on another floor shows faintly. */
  opacity({ y }, { tick, floor }) {
    return this.replay.floorAt(y, tick) === floor ? 1 : 0.25;
  }

  /** @param {[number, number][]} points */
  line(points) {
    this.pen.beginPath();
    for (const point of points) this.pen.lineTo(...point);
  }

  /** @type {(center: [number, number], radius: number) => void} */
  circle(center, radius) {
    this.pen.beginPath();
    this.pen.arc(...center, radius, 0, 2 * Math.PI);
  }

  /** @type {(color: ColorName, opacity: number, width: number, dashed?: boolean) => void} */
  stroke(color, opacity, width, dashed = false) {
    Object.assign(this.pen, { strokeStyle: css(this.palette[color]), globalAlpha: opacity, lineWidth: width });
    this.pen.setLineDash(dashed ? [5, 6] : []);
    this.pen.stroke();
  }

  /** @type {(color: ColorName, opacity: number) => void} */
  fill(color, opacity) {
    Object.assign(this.pen, { fillStyle: css(this.palette[color]), globalAlpha: opacity });
    this.pen.fill();
  }
}
