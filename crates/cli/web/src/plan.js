// The view of one floor from above.

import { Camera, STRAIGHT_DOWN } from "./camera.js";
import { css } from "./dom.js";
import { NEARLY_LEVEL } from "./level.js";
import { MIN_BODY } from "./marks.js";
import { Pen } from "./pen.js";
import { facing, plus } from "./vector.js";

/** @import { Marks } from "./marks.js" */
/** @import { Palette, Square } from "./replay.js" */
/** @import { Point } from "./vector.js" */

/** @typedef {{at: Point, below: number}} Pick A place, whose ground is the highest `below` some height. */

export class PlanView {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Palette} palette
   */
  constructor(canvas, palette) {
    this.camera = new Camera(0, STRAIGHT_DOWN);
    this.pen = new Pen(canvas, this.camera, palette);
    /** The raster last painted. @type {{pixels: Uint8Array, sheet: OffscreenCanvas} | undefined} */
    this.painted = undefined;
  }

  /** What a pixel shows. @type {(marks: Marks, left: number, top: number, rise?: number) => Pick} */
  pick({ replay, moment }, left, top) {
    const { floors } = replay.level(moment.tick);
    const [{ height }, { bottom = 1e6 } = {}] = floors.slice(moment.floor);
    return { at: this.camera.pointAt(left, top, height), below: Math.max(bottom, height + NEARLY_LEVEL) };
  }

  /** @param {Marks} marks */
  draw(marks) {
    this.drawGround(marks);
    this.drawSquares(marks.squares);
    marks.drawLines(this.pen);
    for (const thing of marks.present) this.drawThing(thing);
  }

  /** @param {Marks} marks */
  drawGround({ replay, moment }) {
    const { context, palette } = this.pen;
    const level = replay.level(moment.tick);
    const { origin, pixel, columns, rows } = level.plan;
    const pixels = level.pixels(moment.floor, moment.tick);
    if (this.painted?.pixels !== pixels) {
      const image = new ImageData(columns, rows);
      const colors = new DataView(image.data.buffer);
      pixels.forEach((value, at) => colors.setUint32(4 * at, palette.ground[value] * 256 + 255));
      this.painted = { pixels, sheet: new OffscreenCanvas(columns, rows) };
      this.painted.sheet.getContext("2d")?.putImageData(image, 0, 0);
    }
    context.fillStyle = css(palette.ground[0]);
    context.fillRect(0, 0, this.camera.width, this.camera.height);
    const size = pixel * this.camera.scale;
    context.drawImage(this.painted.sheet, ...this.camera.place([origin[0], 0, origin[1]]), columns * size, rows * size);
  }

  /** @param {Square[]} squares */
  drawSquares(squares) {
    const [{ context }, density] = [this.pen, devicePixelRatio];
    // Squares end on whole pixels, so that neighbors leave no seam.
    const snap = (/** @type {number} */ value) => Math.round(value * density) / density;
    let inUse;
    for (const { center, size, color, opacity } of squares) {
      const [[x, y], half] = [this.camera.place(center), (size * this.camera.scale) / 2];
      if (color !== inUse) context.fillStyle = css((inUse = color));
      context.globalAlpha = opacity;
      context.fillRect(snap(x - half), snap(y - half), snap(x + half) - snap(x - half), snap(y + half) - snap(y - half));
    }
  }

  /** @param {Marks["present"][number]} thing */
  drawThing({ kind, at, heading, half_size: [across, along], color, opacity }) {
    const { pen, camera } = this;
    /** @type {(aside: number, ahead: number) => Point} */
    const own = (aside, ahead) => plus(plus(at, facing(heading), ahead), facing(heading + Math.PI / 2), aside);
    if (kind === "vehicle") {
      pen.line([own(-across, -along), own(-across, along), own(across, along), own(across, -along)]).fill(color, opacity);
      const [nose, wing] = [along * 0.7, across * 0.6];
      pen.line([own(-wing, nose - wing), own(0, nose), own(wing, nose - wing)]).stroke("panel", opacity, 2);
      return;
    }
    const radius = kind === "grenade" ? MIN_BODY - 1 : Math.max(MIN_BODY, across * camera.scale);
    pen.disc(at, radius).stroke("panel", opacity, 3).fill(color, opacity);
    if (kind !== "grenade" && kind !== "shot") pen.line([at, own(0, (radius + 3) / camera.scale)]).stroke(color, opacity, 3);
  }
}
