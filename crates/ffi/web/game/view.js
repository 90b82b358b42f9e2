// Draws the game with three.js.

import * as THREE from "three";

import { BLAST } from "./game.js";
import { geometry } from "./level.js";
import { CAR } from "./physics.js";

/** @type {Record<string, string | undefined>} */
const COLORS = { dodge: "#ffd23f", fleeVehicle: "#ffd23f", takePosition: "#3ddc84", interceptPlayer: "#ff7a45" };

/** @param {Awaited<ReturnType<typeof import("./game.js").createGame>>} game */
export function createView(game) {
  const renderer = new THREE.WebGLRenderer({ antialias: true });
  const camera = new THREE.PerspectiveCamera(45, 1, 1, 200);
  const sun = new THREE.DirectionalLight("#ffffff", 2);
  sun.position.set(2, 5, 1);
  const scene = new THREE.Scene().add(sun, new THREE.AmbientLight("#ffffff", 0.7));
  scene.background = new THREE.Color("#1c2128");

  /** @type {(shape: THREE.BufferGeometry, color: string, opacity?: number) => THREE.Mesh<THREE.BufferGeometry, THREE.MeshLambertMaterial>} */
  function add(shape, color, opacity = 1) {
    const mesh = new THREE.Mesh(shape, new THREE.MeshLambertMaterial({ color, opacity, transparent: opacity < 1 }));
    scene.add(mesh);
    return mesh;
  }
  add(geometry, "#9aa5b1");
  add(new THREE.BoxGeometry(50, 0.02, 40), "#4a5561");
  const body = new THREE.CapsuleGeometry(0.3, 1.2).translate(0, 0.9, 0);
  const player = add(body, "#4dabf7");
  const guards = game.guards.map(() => add(body, "#ffffff"));
  const car = add(new THREE.BoxGeometry(CAR.width, CAR.height, CAR.length).translate(0, CAR.height / 2, 0), "#5c7cfa");
  const beam = add(new THREE.BoxGeometry(0.08, 0.08, 1).translate(0, 0, 0.5), "#ffffff");
  // Grenades are drawn five times their size, to be seen from up here.
  const [canister, ball] = [new THREE.CapsuleGeometry(0.175, 0.35), new THREE.SphereGeometry(BLAST)];
  /** @type {THREE.Mesh[][]} */
  const [grenades, blasts] = [[], []];

  /** @type {(mesh: THREE.Mesh, motion: {position: THREE.Vector3, rotation?: THREE.Quaternion}) => void} */
  function place(mesh, { position, rotation }) {
    mesh.position.copy(position);
    if (rotation) mesh.quaternion.copy(rotation);
    mesh.visible = true;
  }

  function resize() {
    renderer.setSize(innerWidth, innerHeight);
    camera.aspect = innerWidth / innerHeight;
    camera.position.set(0, 46, 30).multiplyScalar(Math.max(1, 1.5 / camera.aspect));
    camera.lookAt(0, 0, 2);
    camera.updateProjectionMatrix();
  }
  addEventListener("resize", resize);
  resize();
  document.body.append(renderer.domElement);

  return {
    /** @type {(event: MouseEvent, into: THREE.Vector3) => void} */
    pointAt({ clientX, clientY }, into) {
      const caster = new THREE.Raycaster();
      caster.setFromCamera(new THREE.Vector2((2 * clientX) / innerWidth - 1, 1 - (2 * clientY) / innerHeight), camera);
      caster.ray.intersectPlane(new THREE.Plane(new THREE.Vector3(0, 1, 0)), into);
    },

    /** @param {import("./game.js").Input} input */
    draw({ aim, fires }) {
      place(player, game.player.motion);
      place(car, game.car.motion);
      guards.forEach((guard, index) => {
        const { behavior = "none", action = "none" } = game.squad.advice[index] ?? {};
        place(guard, game.guards[index].motion);
        guard.scale.y = action === "crouch" ? 0.55 : 1;
        guard.material.color.set(game.state.time - game.hurtAt[index] < 1 ? "#ff0000" : (COLORS[behavior] ?? "#ffffff"));
      });
      for (const mesh of [...grenades, ...blasts]) mesh.visible = false;
      game.grenades.forEach(({ motion }, index) => place((grenades[index] ??= add(canister, "#ff4fd8")), motion));
      game.blasts.forEach((blast, index) => place((blasts[index] ??= add(ball, "#ff922b", 0.4)), blast));
      beam.visible = Boolean(fires);
      beam.position.copy(player.position).y += 1.4;
      beam.lookAt(aim);
      beam.scale.z = beam.position.distanceTo(aim);
      renderer.render(scene, camera);
    },
  };
}
