// The 3D view: the level cut away above the action, with bodies and danger in it.

import { Camera } from "./camera.js";
import { BODY, PAINT, Renderer, SCENERY, channels } from "./gl.js";
import { Pen } from "./pen.js";
import { facing, minus, plus, raised } from "./vector.js";

/** @import { Mesh, Placing } from "./gl.js" */
/** @import { Level } from "./level.js" */
/** @import { Marks } from "./marks.js" */
/** @import { Pick } from "./plan.js" */
/** @import { Palette } from "./replay.js" */
/** @import { Point } from "./vector.js" */

/** The first view, in radians. */
const [FIRST_YAW, FIRST_PITCH] = [0.3, 0.85];
/** The opacity of a body behind a wall. */
const HIDDEN = 0.2;
/** The smallest radius at which a ball is drawn, in pixels. */
const MIN_BALL = 4;
/** How far down the pointer looks for the level, in meters. */
const PICK_DEPTH = 100;

/** The x and z of the corners of a square's two triangles. */
const SQUARE = [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]];

/** The two triangles between four corners. @type {(a: number[], b: number[], c: number[], d: number[]) => number[]} */
function quad(a, b, c, d) {
  return [...a, ...b, ...c, ...a, ...c, ...d];
}

/** The sides and the top. @type {(low: Point, high: Point) => number[]} */
function boxCorners([west, bottom, north], [east, top, south]) {
  const rim = [[west, north], [east, north], [east, south], [west, south]];
  const [under, over] = [bottom, top].map((y) => rim.map(([x, z]) => [x, y, z]));
  const sides = rim.flatMap((_, at) => quad(under[at], under[(at + 1) % 4], over[(at + 1) % 4], over[at]));
  return [...sides, ...quad(over[0], over[1], over[2], over[3])];
}

/** With an odd number of bands, so that one spans the equator and can be stretched. */
function ballCorners(around = 10, bands = 5) {
  /** @type {(step: number, band: number) => Point} */
  const at = (step, band) => {
    const angle = (band / bands) * Math.PI;
    return plus([0, Math.cos(angle), 0], facing((step / around) * 2 * Math.PI), Math.sin(angle));
  };
  return Array.from({ length: around * bands }, (_, index) => {
    const [step, band] = [index % around, Math.floor(index / around)];
    return quad(at(step, band), at(step + 1, band), at(step + 1, band + 1), at(step, band + 1));
  }).flat();
}

export class SolidView {
  /**
   * @param {WebGL2RenderingContext} gl
   * @param {HTMLCanvasElement} overlay Lies on the canvas of `gl`, for lines and names.
   * @param {Palette} palette
   */
  constructor(gl, overlay, palette) {
    this.camera = new Camera(FIRST_YAW, FIRST_PITCH);
    this.pen = new Pen(overlay, this.camera, palette);
    this.renderer = new Renderer(gl);
    this.ball = this.renderer.upload(ballCorners());
    this.box = this.renderer.upload(boxCorners([-1, 0, -1], [1, 1, 1]));
    /** Meters over the action at which the level is cut, and the height at which it last was. */
    this.headroom = 2;
    this.cut = 0;
    /** @type {{level: Level, meshes: Map<object, Mesh>} | undefined} */
    this.uploaded = undefined;
    /** @type {{level: Level, cut: number, mesh: Mesh} | undefined} */
    this.blocks = undefined;
  }

  /** The ground under what a pixel shows `rise` meters over it. @type {(marks: Marks, left: number, top: number, rise?: number) => Pick} */
  pick({ replay, moment }, left, top, rise = 0) {
    const level = replay.level(moment.tick);
    const at = (/** @type {number} */ height) => raised(this.camera.pointAt(left, top, height + rise), -rise);
    const [from, to] = [at(this.cut), at(this.cut - PICK_DEPTH)];
    const share = level.cast(from, to, moment.tick);
    const point = share <= 1 ? plus(from, minus(to, from), share) : at(level.floors[moment.floor].height);
    return { at: point, below: point[1] + 0.3 };
  }

  /** @param {Marks} marks */
  draw(marks) {
    const { renderer, pen } = this;
    const level = marks.replay.level(marks.moment.tick);
    const focus = this.focus(marks, level);
    // In steps, so that it does not shimmer as feet bob.
    this.cut = Math.ceil(focus * 4 - 0.2) / 4 + this.headroom;
    renderer.begin(this.camera, pen.palette.ground[0]);
    renderer.set({ cut: this.cut, focus, ground: channels(pen.palette.ground[5]), wall: channels(pen.palette.ground[2]) });
    renderer.pass(SCENERY);
    for (const mesh of this.scenery(level, marks.moment.tick)) renderer.draw(mesh);
    this.drawSquares(marks);
    for (const hidden of [true, false]) {
      renderer.pass(BODY, { hidden, nearer: 0.05 });
      for (const thing of marks.present) {
        const opacity = thing.opacity * (hidden ? HIDDEN : 1);
        for (const [mesh, placing] of this.parts(thing)) renderer.draw(mesh, placing, pen.palette[thing.color], opacity);
      }
    }
    marks.drawLines(pen);
    for (const { kind, at, opacity } of marks.present) {
      if (kind !== "grenade" && kind !== "gun") continue;
      // Only a line to the ground tells how high it is.
      const ground = raised(at, -level.riseOf(at, marks.moment.tick));
      pen.line([at, ground]).stroke(kind, 0.35 * opacity, 1).ring(ground, 0).fill("panel", 0.6 * opacity);
    }
  }

  /** The height of the action: of the chosen body, or else of the highest on the floor on view. @type {(marks: Marks, level: Level) => number} */
  focus({ present, moment }, level) {
    const bodies = present.filter(({ kind, opacity }) => opacity === 1 && (kind === "agent" || kind === "player"));
    const chosen = bodies.find(({ index }) => index === moment.chosen);
    return chosen?.at[1] ?? bodies.reduce((most, { at }) => Math.max(most, at[1]), level.floors[moment.floor].height);
  }

  /** @type {(level: Level, tick: number) => Mesh[]} */
  scenery(level, tick) {
    const { renderer, cut } = this;
    if (this.uploaded?.level !== level) {
      this.uploaded?.meshes.forEach((mesh) => renderer.release(mesh));
      this.uploaded = { level, meshes: new Map(level.meshes.map((it) => [it, renderer.upload(it.corners)])) };
    }
    // Boxes are made lower and not cut open, so that walls look solid.
    if (this.blocks?.level !== level || this.blocks.cut !== cut) {
      if (this.blocks) renderer.release(this.blocks.mesh);
      const low = level.blocks.filter(([bottom]) => bottom[1] < cut);
      const corners = low.flatMap(([bottom, [x, y, z]]) => boxCorners(bottom, [x, Math.min(y, cut), z]));
      this.blocks = { level, cut, mesh: renderer.upload(corners) };
    }
    const { meshes } = this.uploaded;
    return [this.blocks.mesh, ...level.meshesAt(tick).flatMap((it) => meshes.get(it) ?? [])];
  }

  /** @param {Marks} marks */
  drawSquares({ squares }) {
    /** @type {number[]} */
    const corners = [];
    for (const { center: [x, y, z], size, color, opacity } of squares) {
      const [red, green, blue] = channels(color);
      for (const [east, south] of SQUARE) corners.push(x + east * size, y, z + south * size, red, green, blue, opacity);
    }
    const mesh = this.renderer.upload(corners, true);
    // A level square would sink into a slope.
    this.renderer.pass(PAINT, { nearer: 0.6 });
    this.renderer.draw(mesh);
    this.renderer.release(mesh);
  }

  /** @type {(thing: Marks["present"][number]) => [Mesh, Placing][]} */
  parts({ kind, at, heading, half_size: [across, along], height }) {
    const radius = Math.max(kind === "grenade" ? 0.05 : across, MIN_BALL / this.camera.scale);
    /** @type {(up: number, ahead: number, size: Point) => [Mesh, Placing]} */
    const box = (up, ahead, size) => [this.box, { at: plus(raised(at, up), facing(heading), ahead), size, heading }];
    if (kind === "vehicle") {
      return [box(0, 0, [across, 0.6 * height, along]), box(0.6 * height, -0.2 * along, [across, 0.4 * height, 0.8 * along])];
    }
    /** @type {Point} */
    const size = [radius, radius, radius];
    if (kind === "grenade" || kind === "shot") return [[this.ball, { at, size }]];
    if (kind === "gun") return [[this.ball, { at, size }], box(-0.06, 0.5, [0.06, 0.12, 0.5])];
    const capsule = { at: raised(at, radius), size, heading, stretch: Math.max(0, height - 2 * radius) };
    return [[this.ball, capsule], box(0.8 * height, radius, [0.5 * radius, 0.12, 0.5 * radius])];
  }
}
