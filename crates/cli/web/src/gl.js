// Draws triangles with WebGL 2. Faces are lit by their own slope, so a mesh is only its corners.

/** @import { Camera } from "./camera.js" */
/** @import { Point } from "./vector.js" */

/**
 * @typedef {{array: WebGLVertexArrayObject, buffer: WebGLBuffer, count: number}} Mesh
 * @typedef {object} Placing
 * @property {Point} [at]
 * @property {Point} [size]
 * @property {number} [heading]
 * @property {number} [stretch] Meters by which its upper half is raised, which makes a capsule of a ball.
 */

/** How each kind of surface is colored. */
export const [SCENERY, BODY, PAINT] = [0, 1, 2];

const VERTEX_SHADER = `#version 300 es
layout(location = 0) in vec3 corner;
layout(location = 1) in vec4 tint;
uniform vec3 target, right, down, back, at, size;
uniform vec2 zoom;
uniform float heading, stretch, nearer;
out vec3 place;
out vec4 color;
void main() {
  vec3 own = corner * size + vec3(0, corner.y > 0. ? stretch : 0., 0);
  float c = cos(heading), s = sin(heading);
  place = at + vec3(c * own.x + s * own.z, own.y, c * own.z - s * own.x);
  color = tint;
  vec3 offset = place - target;
  gl_Position = vec4(vec2(dot(offset, right), -dot(offset, down)) * zoom, -(dot(offset, back) + nearer) / 2000., 1);
}`;

const FRAGMENT_SHADER = `#version 300 es
precision highp float;
in vec3 place;
in vec4 color;
uniform vec3 ground, wall;
uniform float surface, cut, focus;
out vec4 pixel;
void main() {
  vec3 normal = normalize(cross(dFdx(place), dFdy(place)));
  vec2 toLine = abs(fract(place.xz - .5) - .5) / max(fwidth(place.xz), 1e-4);
  float meterLine = max(0., 1. - min(toLine.x, toLine.y)) * (1. - smoothstep(.05, .2, length(fwidth(place.xz))));
  float light = .72 + .28 * dot(normal, vec3(-.42, .72, .55));
  if (surface == ${SCENERY}.) {
    if (place.y > cut + .005) discard;
    float rise = place.y - focus;
    vec3 own = normal.y > .64 ? ground * (1. + .14 * clamp(rise, 0., 3.) + .22 * meterLine) : wall * light * .9;
    if (place.y > cut - .06) own = wall * 1.12;
    pixel = vec4(own * mix(1., .3, smoothstep(.3, 7., -rise)), 1);
  } else {
    pixel = vec4(color.rgb * (surface == ${BODY}. ? light : 1.), color.a);
  }
}`;

/** @type {(color: number) => Point} From 0xRRGGBB. */
export function channels(color) {
  return [(color >> 16) / 255, ((color >> 8) & 255) / 255, (color & 255) / 255];
}

export class Renderer {
  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.gl = gl;
    this.program = gl.createProgram();
    for (const [kind, source] of /** @type {const} */ ([[gl.VERTEX_SHADER, VERTEX_SHADER], [gl.FRAGMENT_SHADER, FRAGMENT_SHADER]])) {
      const shader = /** @type {WebGLShader} */ (gl.createShader(kind));
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(this.program, shader);
    }
    gl.linkProgram(this.program);
    gl.useProgram(this.program);
    gl.enable(gl.DEPTH_TEST);
    gl.enable(gl.BLEND);
    gl.blendFuncSeparate(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA, gl.ZERO, gl.ONE);
    /** @type {Record<string, WebGLUniformLocation | null>} */
    this.uniforms = {};
  }

  /** @param {Record<string, number | number[]>} values */
  set(values) {
    for (const [name, value] of Object.entries(values)) {
      const place = (this.uniforms[name] ??= this.gl.getUniformLocation(this.program, name));
      if (typeof value === "number") this.gl.uniform1f(place, value);
      else this.gl[value.length === 2 ? "uniform2fv" : "uniform3fv"](place, value);
    }
  }

  /**
   * @param {ArrayLike<number>} corners x, y and z of each, and then its red, green, blue and opacity if it `isTinted`.
   * @returns {Mesh}
   */
  upload(corners, isTinted = false) {
    const { gl } = this;
    const [array, buffer, floats] = [gl.createVertexArray(), gl.createBuffer(), isTinted ? 7 : 3];
    gl.bindVertexArray(array);
    gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
    gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(corners), gl.STATIC_DRAW);
    for (const index of isTinted ? [0, 1] : [0]) {
      gl.enableVertexAttribArray(index);
      gl.vertexAttribPointer(index, 3 + index, gl.FLOAT, false, 4 * floats, 12 * index);
    }
    return { array, buffer, count: corners.length / floats };
  }

  /** @param {Mesh} mesh */
  release({ array, buffer }) {
    this.gl.deleteVertexArray(array);
    this.gl.deleteBuffer(buffer);
  }

  /** @type {(camera: Camera, background: number) => void} */
  begin({ width, height, scale, target, axes }, background) {
    const { gl } = this;
    const [columns, rows] = [width, height].map((side) => Math.floor(side * devicePixelRatio));
    if (gl.canvas.width !== columns || gl.canvas.height !== rows) Object.assign(gl.canvas, { width: columns, height: rows });
    gl.viewport(0, 0, columns, rows);
    gl.clearColor(...channels(background), 1);
    gl.depthMask(true);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    this.set({ target, ...axes, zoom: [(2 * scale) / width, (2 * scale) / height] });
  }

  /**
   * Sets how the next meshes are drawn. What is `hidden` shows only where something is in front of it.
   * Paint is drawn so many meters `nearer` than it is.
   * @param {number} surface
   */
  pass(surface, { hidden = false, nearer = 0 } = {}) {
    this.gl.depthFunc(hidden ? this.gl.GREATER : this.gl.LEQUAL);
    this.gl.depthMask(surface !== PAINT && !hidden);
    this.set({ surface, nearer });
  }

  /** @type {(mesh: Mesh, placing?: Placing, color?: number, opacity?: number) => void} */
  draw({ array, count }, { at = [0, 0, 0], size = [1, 1, 1], heading = 0, stretch = 0 } = {}, color = 0, opacity = 1) {
    this.set({ at, size, heading, stretch });
    this.gl.bindVertexArray(array);
    this.gl.vertexAttrib4f(1, ...channels(color), opacity);
    this.gl.drawArrays(this.gl.TRIANGLES, 0, count);
  }
}
