// One triangle mesh, which three.js draws, Jolt collides with and Sidestep bakes.

import { BoxGeometry } from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";

/** Each box's x and z, its width, height and length, and its turn. */
const BOXES = [
  [0, -20, 50, 2.5, 0.5, 0], [0, 20, 50, 2.5, 0.5, 0], [-25, 0, 0.5, 2.5, 40, 0], [25, 0, 0.5, 2.5, 40, 0],
  [-12, -9, 7, 2.5, 0.6, 0], [11, -11, 7, 2.5, 0.6, 0.4], [0, -14, 3, 2.5, 3, 0.8], [-19, -13, 2, 2.5, 2, 0],
  [-9, 8, 0.6, 2.5, 6, 0], [13, 8, 4, 2.5, 4, 0.3], [-5, -7, 2.5, 1.2, 1, 0], [5, -6, 2.5, 1.2, 1, -0.3],
];

const walls = BOXES.map(([x, z, width, height, length, turn]) =>
  new BoxGeometry(width, height, length).rotateY(turn).translate(x, height / 2, z));

export const geometry = mergeGeometries([new BoxGeometry(50, 1, 40).translate(0, -0.5, 0), ...walls]);
export const mesh = { vertices: geometry.attributes.position.array, indices: geometry.index?.array ?? [] };
