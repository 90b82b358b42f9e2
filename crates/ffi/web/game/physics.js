// Jolt's bodies. Nothing here knows of Sidestep.

import initJolt from "jolt-physics";
import { Quaternion, Vector3 } from "three";

import { mesh } from "./level.js";

const Jolt = await initJolt();
const LAYER = 0;
export const CAR = { width: 2, height: 1.6, length: 4.5 };

/** Vectors are Jolt's memory, so these two are used for every argument. */
const [vector, point] = [new Jolt.Vec3(), new Jolt.RVec3()];
/** @param {{x: number, y: number, z: number}} it */
const asVector = ({ x, y, z }) => (vector.Set(x, y, z), vector);
/** @param {{x: number, y: number, z: number}} it */
const asPoint = ({ x, y, z }) => (point.Set(x, y, z), point);
/** @type {(to: Vector3, from: InstanceType<typeof Jolt.Vec3 | typeof Jolt.RVec3>) => Vector3} */
const copy = (to, from) => to.set(from.GetX(), from.GetY(), from.GetZ());

function settings() {
  const [pairs, phases] = [new Jolt.ObjectLayerPairFilterTable(1), new Jolt.BroadPhaseLayerInterfaceTable(1, 1)];
  pairs.EnableCollision(LAYER, LAYER);
  phases.MapObjectToBroadPhaseLayer(LAYER, new Jolt.BroadPhaseLayer(0));
  const mObjectVsBroadPhaseLayerFilter = new Jolt.ObjectVsBroadPhaseLayerFilterTable(phases, 1, pairs, 1);
  return Object.assign(new Jolt.JoltSettings(), {
    mObjectLayerPairFilter: pairs, mBroadPhaseLayerInterface: phases, mObjectVsBroadPhaseLayerFilter,
  });
}

function levelShape() {
  const triangles = new Jolt.TriangleList();
  for (let first = 0; first < mesh.indices.length; first += 3) {
    const corner = (/** @type {number} */ offset) => {
      const at = 3 * mesh.indices[first + offset];
      return new Jolt.Vec3(mesh.vertices[at], mesh.vertices[at + 1], mesh.vertices[at + 2]);
    };
    triangles.push_back(new Jolt.Triangle(corner(0), corner(1), corner(2)));
  }
  return new Jolt.MeshShapeSettings(triangles).Create().Get();
}

/** @type {(shape: InstanceType<typeof Jolt.ShapeSettings>, y: number) => InstanceType<typeof Jolt.Shape>} */
const raised = (shape, y) =>
  new Jolt.RotatedTranslatedShapeSettings(asVector({ x: 0, y, z: 0 }), Jolt.Quat.prototype.sIdentity(), shape).Create().Get();

export function createPhysics() {
  const jolt = new Jolt.JoltInterface(settings());
  const system = jolt.GetPhysicsSystem();
  const bodies = system.GetBodyInterface();
  const upright = new Jolt.Quat(0, 0, 0, 1);
  const filters = /** @type {const} */ ([
    new Jolt.BroadPhaseLayerFilter(), new Jolt.ObjectLayerFilter(), new Jolt.BodyFilter(), new Jolt.ShapeFilter(),
  ]);
  const [stairs, crowd] = [new Jolt.ExtendedUpdateSettings(), new Jolt.CharacterVsCharacterCollisionSimple()];

  /**
   * @param {InstanceType<typeof Jolt.Shape>} shape
   * @param {Vector3} position
   * @param {Partial<InstanceType<typeof Jolt.BodyCreationSettings>>} more
   */
  function addBody(shape, position, more) {
    const made = new Jolt.BodyCreationSettings(shape, asPoint(position), upright, Jolt.EMotionType_Dynamic, LAYER);
    const body = bodies.CreateBody(Object.assign(made, more));
    Jolt.destroy(made);
    bodies.AddBody(body.GetID(), Jolt.EActivation_Activate);
    const motion = { position: position.clone(), velocity: new Vector3(), rotation: new Quaternion(), spin: new Vector3() };
    function read() {
      copy(motion.position, body.GetPosition());
      copy(motion.velocity, body.GetLinearVelocity());
      copy(motion.spin, body.GetAngularVelocity());
      const turn = body.GetRotation();
      motion.rotation.set(turn.GetX(), turn.GetY(), turn.GetZ(), turn.GetW());
    }
    return { body, motion, read };
  }

  /** What blocks sight. */
  const cover = [addBody(levelShape(), new Vector3(), { mMotionType: Jolt.EMotionType_Static, mFriction: 0.6 }).body];
  const [ray, hit] = [new Jolt.RRayCast(), new Jolt.CastRayAnyHitCollisionCollector()];
  const rays = new Jolt.RayCastSettings();

  return {
    /** @param {number} dt */
    step: (dt) => jolt.Step(dt, 1),
    free: () => Jolt.destroy(jolt),

    /** @type {(from: Vector3, to: Vector3) => boolean} */
    sees(from, to) {
      ray.mOrigin = asPoint(from);
      ray.mDirection = asVector(to.clone().sub(from));
      hit.Reset();
      for (const body of cover) body.GetTransformedShape().CastRay(ray, rays, hit, filters[3]);
      return !hit.HadHit();
    },

    /**
     * A solid capsule 1.8 m tall, whose position is its feet.
     * @param {Vector3} feet
     */
    addCharacter(feet) {
      const made = new Jolt.CharacterVirtualSettings();
      made.mShape = raised(new Jolt.CapsuleShapeSettings(0.6, 0.3), 0.9);
      const character = new Jolt.CharacterVirtual(made, asPoint(feet), upright, system);
      character.SetCharacterVsCharacterCollision(crowd);
      crowd.Add(character);
      const motion = { position: feet.clone(), velocity: new Vector3(), rotation: new Quaternion() };
      const [change, before] = [new Vector3(), new Vector3()];
      return {
        motion,
        /** @type {(wanted: {x: number, z: number}, dt: number) => void} */
        walk(wanted, dt) {
          const { position, velocity } = motion;
          velocity.add(change.set(wanted.x - velocity.x, 0, wanted.z - velocity.z).clampLength(0, 25 * dt));
          velocity.y = (character.IsSupported() ? 0 : velocity.y) - 9.81 * dt;
          character.SetLinearVelocity(asVector(velocity));
          character.ExtendedUpdate(dt, system.GetGravity(), stairs, ...filters, jolt.GetTempAllocator());
          before.copy(position);
          velocity.subVectors(copy(position, character.GetPosition()), before).divideScalar(dt).clampLength(0, 20);
        },
        /** @param {Vector3} place */
        teleport: (place) => character.SetPosition(asPoint(motion.position.copy(place))),
      };
    },

    /** @type {(from: Vector3, velocity: Vector3) => ReturnType<typeof addBody> & {remove(): void}} */
    addGrenade(from, velocity) {
      const grenade = addBody(new Jolt.CapsuleShape(0.035, 0.035), from, {
        mRestitution: 0.3, mFriction: 0.6, mAngularDamping: 1, mMotionQuality: Jolt.EMotionQuality_LinearCast,
      });
      grenade.body.SetLinearVelocity(asVector(velocity));
      grenade.body.SetAngularVelocity(asVector({ x: velocity.z, y: 0, z: -velocity.x }));
      grenade.read();
      const id = grenade.body.GetID();
      return { ...grenade, remove: () => (bodies.RemoveBody(id), bodies.DestroyBody(id)) };
    },

    /**
     * Four wheels on springs. Its origin is on the ground, and its nose is its own +Z.
     * @param {Vector3} position
     */
    addCar(position) {
      const box = new Jolt.BoxShapeSettings(new Jolt.Vec3(CAR.width / 2, CAR.height / 2 - 0.1, CAR.length / 2));
      const low = new Jolt.OffsetCenterOfMassShapeSettings(asVector({ x: 0, y: -0.5, z: 0 }), box);
      const car = addBody(raised(low, CAR.height / 2 + 0.1), position, { mAllowSleeping: false, mRotation: new Jolt.Quat(0, 1, 0, 0) });
      cover.push(car.body);
      car.body.GetMotionProperties().ScaleToMass(1200);
      const [made, engine] = [new Jolt.VehicleConstraintSettings(), new Jolt.WheeledVehicleControllerSettings()];
      for (const [x, z] of [[0.9, 1.5], [-0.9, 1.5], [0.9, -1.5], [-0.9, -1.5]]) {
        const wheel = { mPosition: asVector({ x, y: 0.65, z }), mMaxSteerAngle: z > 0 ? 0.6 : 0 };
        made.mWheels.push_back(Object.assign(new Jolt.WheelSettingsWV(), wheel));
      }
      engine.mDifferentials.push_back(Object.assign(new Jolt.VehicleDifferentialSettings(), { mLeftWheel: 0, mRightWheel: 1 }));
      made.mController = engine;
      made.mMaxPitchRollAngle = 0.6;
      const wheels = new Jolt.VehicleConstraint(car.body, made);
      wheels.SetVehicleCollisionTester(new Jolt.VehicleCollisionTesterRay(LAYER));
      system.AddConstraint(wheels);
      system.AddStepListener(new Jolt.VehicleConstraintStepListener(wheels));
      const driver = Jolt.castObject(wheels.GetController(), Jolt.WheeledVehicleController);
      /** @type {(forward: number, right: number) => void} */
      const drive = (forward, right) => driver.SetDriverInput(forward, right, forward === 0 ? 1 : 0, 0);
      return { ...car, drive };
    },
  };
}
