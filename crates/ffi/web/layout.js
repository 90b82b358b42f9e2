// `cargo run -p sidestep-bindings` writes this file from the Rust source. Do not edit it.

import { Bool, Bytes, Quat, Vec3, choice, f32, f64, id, u32, u64 } from "./native.js";

/** @import { Id, Layout, Native, Points, QuatLike, Vec3Like } from "./native.js" */

const NO_TEAM = 0xffffffff;

/**
 * What to animate.
 * @typedef {"none" | "run" | "wait" | "hold" | "crouch" | "freeze" | "move" | "link"} Action
 */
/** @type {Layout<Action> & {number(name: Action): number}} */
const Action = choice("Action", ["none", "run", "wait", "hold", "crouch", "freeze", "move", "link"]);

/**
 * Why an agent moves.
 * @typedef {"none" | "dodge" | "fleeVehicle" | "interceptPlayer" | "travel" | "custom" | "stepAside" | "takePosition" | "throw"} Behavior
 */
/** @type {Layout<Behavior> & {number(name: Behavior): number}} */
const Behavior = choice("Behavior", ["none", "dodge", "fleeVehicle", "interceptPlayer", "travel", "custom", "stepAside", "takePosition", "throw"]);

/**
 * How an agent's planning ended.
 * @typedef {"none" | "safe" | "leastHarm" | "noRoute" | "offGrid" | "deferred" | "uncertain" | "blocked"} Outcome
 */
/** @type {Layout<Outcome> & {number(name: Outcome): number}} */
const Outcome = choice("Outcome", ["none", "safe", "leastHarm", "noRoute", "offGrid", "deferred", "uncertain", "blocked"]);

/**
 * The answer to `follow`.
 * @typedef {"none" | "go" | "wait" | "detour"} PathAnswer
 */
/** @type {Layout<PathAnswer> & {number(name: PathAnswer): number}} */
const PathAnswer = choice("PathAnswer", ["none", "go", "wait", "detour"]);

/**
 * The outline of a SidestepArea.
 * @typedef {"circle" | "box" | "cone" | "line" | "ring"} AreaShape
 */
/** @type {Layout<AreaShape> & {number(name: AreaShape): number}} */
const AreaShape = choice("AreaShape", ["circle", "box", "cone", "line", "ring"]);

/**
 * A game's axes, unit, forward direction and winding.
 * @typedef {"yUp" | "zUp" | "bevy" | "godot" | "unity" | "unreal" | "xy" | "xyDown"} Coordinates
 */
/** @type {Layout<Coordinates> & {number(name: Coordinates): number}} */
const Coordinates = choice("Coordinates", ["yUp", "zUp", "bevy", "godot", "unity", "unreal", "xy", "xyDown"]);

/**
 * The order of a triangle's corners on the screen, seen from outside.
 * @typedef {"usual" | "clockwise" | "counterclockwise"} Winding
 */
/** @type {Layout<Winding> & {number(name: Winding): number}} */
const Winding = choice("Winding", ["usual", "clockwise", "counterclockwise"]);

/**
 * What happened to an agent.
 * @typedef {"threatNoticed" | "shouted" | "dodgeBegun" | "dodgeEnded" | "trapped" | "playerReached" | "gaveUp" | "arrived" | "blocked" | "positionTaken" | "positionLost" | "noPosition" | "positionsFound" | "throwBegun" | "threw" | "noThrow" | "playerLost" | "playerFound" | "guardsExit" | "ambushSet" | "ambushSprung" | "ambushDropped"} EventKind
 */
/** @type {Layout<EventKind> & {number(name: EventKind): number}} */
const EventKind = choice("EventKind", ["threatNoticed", "shouted", "dodgeBegun", "dodgeEnded", "trapped", "playerReached", "gaveUp", "arrived", "blocked", "positionTaken", "positionLost", "noPosition", "positionsFound", "throwBegun", "threw", "noThrow", "playerLost", "playerFound", "guardsExit", "ambushSet", "ambushSprung", "ambushDropped"]);

/**
 * What an agent does about the player that it chases.
 * @typedef {"none" | "chasing" | "searching" | "guarding" | "ambushing"} Role
 */
/** @type {Layout<Role> & {number(name: Role): number}} */
const Role = choice("Role", ["none", "chasing", "searching", "guarding", "ambushing"]);

/**
 * What a streamed mesh is for.
 * @typedef {"level" | "navmesh" | "collision"} PartKind
 */
/** @type {Layout<PartKind> & {number(name: PartKind): number}} */
const PartKind = choice("PartKind", ["level", "navmesh", "collision"]);

/**
 * What keeps an agent from following its route.
 * @typedef {"none" | "givingWay" | "takingTurns" | "heldUp" | "stuck" | "blocked"} Delay
 */
/** @type {Layout<Delay> & {number(name: Delay): number}} */
const Delay = choice("Delay", ["none", "givingWay", "takingTurns", "heldUp", "stuck", "blocked"]);

/**
 * What to draw.
 * @typedef {"segment" | "circle" | "rectangle"} ShapeKind
 */
/** @type {Layout<ShapeKind> & {number(name: ShapeKind): number}} */
const ShapeKind = choice("ShapeKind", ["segment", "circle", "rectangle"]);

/**
 * What a shape stands for.
 * @typedef {"danger" | "arc" | "bounce" | "blast" | "spread" | "sweep" | "playerForecast" | "route" | "wait" | "refuge" | "destination" | "meeting" | "obstacle" | "blockage" | "fire" | "aim" | "position" | "enemy" | "target" | "score"} Meaning
 */
/** @type {Layout<Meaning> & {number(name: Meaning): number}} */
const Meaning = choice("Meaning", ["danger", "arc", "bounce", "blast", "spread", "sweep", "playerForecast", "route", "wait", "refuge", "destination", "meeting", "obstacle", "blockage", "fire", "aim", "position", "enemy", "target", "score"]);

/**
 * Whether there is a throw, or why not.
 * @typedef {"none" | "found" | "outOfRange" | "blocked" | "friends"} ThrowAnswer
 */
/** @type {Layout<ThrowAnswer> & {number(name: ThrowAnswer): number}} */
const ThrowAnswer = choice("ThrowAnswer", ["none", "found", "outOfRange", "blocked", "friends"]);

/**
 * How a grenade gets there.
 * @typedef {"direct" | "lobbed" | "banked" | "rolled"} ThrowStyle
 */
/** @type {Layout<ThrowStyle> & {number(name: ThrowStyle): number}} */
const ThrowStyle = choice("ThrowStyle", ["direct", "lobbed", "banked", "rolled"]);

/**
 * How an agent should move on this frame. With no advice, all but `size` is 0.
 * @typedef {object} Advice
 * @property {Action} action What to animate.
 * @property {Behavior} behavior Why it moves.
 * @property {Outcome} outcome How its planning ended.
 * @property {PathAnswer} path The answer to `follow`.
 * @property {number} actionId Changes whenever a new action begins, even one of the same kind.
 * @property {Id} threat The threat that it avoids, or 0.
 * @property {Vec3Like} velocity The velocity to accelerate toward.
 * @property {Vec3Like} destination Where its route ends.
 * @property {Vec3Like} facing Where to face, as a unit vector.
 * @property {number} yaw Where to face, as a yaw.
 * @property {number} leaveIn Seconds until it sets off; 0 unless it waits.
 * @property {number} urgency From 0, at ease, to 1, when the threat is about to strike.
 * @property {number} actionAge Seconds since the action began.
 * @property {number} moveIndex For SIDESTEP_ACTION_MOVE, the move's place in the profile's list.
 * @property {Id} link For SIDESTEP_ACTION_LINK, the link.
 * @property {Id} custom For SIDESTEP_BEHAVIOR_CUSTOM, the behavior.
 */
/** @type {Layout<Advice, Advice>} */
export const AdviceLayout = {
  size: 104,
  isSized: true,
  make: () => ({
    action: Action.make(),
    behavior: Behavior.make(),
    outcome: Outcome.make(),
    path: PathAnswer.make(),
    actionId: u32.make(),
    threat: id.make(),
    velocity: Vec3.make(),
    destination: Vec3.make(),
    facing: Vec3.make(),
    yaw: f32.make(),
    leaveIn: f32.make(),
    urgency: f32.make(),
    actionAge: f32.make(),
    moveIndex: u32.make(),
    link: id.make(),
    custom: id.make(),
  }),
  read(view, at, into) {
    into.action = Action.read(view, at + 4, into.action);
    into.behavior = Behavior.read(view, at + 8, into.behavior);
    into.outcome = Outcome.read(view, at + 12, into.outcome);
    into.path = PathAnswer.read(view, at + 16, into.path);
    into.actionId = u32.read(view, at + 20, into.actionId);
    into.threat = id.read(view, at + 24, into.threat);
    into.velocity = Vec3.read(view, at + 32, into.velocity);
    into.destination = Vec3.read(view, at + 44, into.destination);
    into.facing = Vec3.read(view, at + 56, into.facing);
    into.yaw = view.getFloat32(at + 68, true);
    into.leaveIn = view.getFloat32(at + 72, true);
    into.urgency = view.getFloat32(at + 76, true);
    into.actionAge = view.getFloat32(at + 80, true);
    into.moveIndex = u32.read(view, at + 84, into.moveIndex);
    into.link = id.read(view, at + 88, into.link);
    into.custom = id.read(view, at + 96, into.custom);
    return into;
  },
  write(view, at, value) {
    if (value.action != null) Action.write(view, at + 4, value.action);
    if (value.behavior != null) Behavior.write(view, at + 8, value.behavior);
    if (value.outcome != null) Outcome.write(view, at + 12, value.outcome);
    if (value.path != null) PathAnswer.write(view, at + 16, value.path);
    if (value.actionId != null) u32.write(view, at + 20, value.actionId);
    if (value.threat != null) id.write(view, at + 24, value.threat);
    if (value.velocity != null) Vec3.write(view, at + 32, value.velocity);
    if (value.destination != null) Vec3.write(view, at + 44, value.destination);
    if (value.facing != null) Vec3.write(view, at + 56, value.facing);
    if (value.yaw != null) view.setFloat32(at + 68, value.yaw, true);
    if (value.leaveIn != null) view.setFloat32(at + 72, value.leaveIn, true);
    if (value.urgency != null) view.setFloat32(at + 76, value.urgency, true);
    if (value.actionAge != null) view.setFloat32(at + 80, value.actionAge, true);
    if (value.moveIndex != null) u32.write(view, at + 84, value.moveIndex);
    if (value.link != null) id.write(view, at + 88, value.link);
    if (value.custom != null) id.write(view, at + 96, value.custom);
  },
};

/**
 * A shape on the ground that hurts: fire, gas or a telegraphed attack.
 * @typedef {object} Area
 * @property {AreaShape} [shape] A SidestepAreaShape.
 * @property {Vec3Like} [position] On the ground.
 * @property {number} [yaw] Where it points.
 * @property {number} [length] Along where it points, or the radius of a circle or a ring.
 * @property {number} [width] Across where it points, or a ring's band. A circle and a cone have none.
 * @property {number} [angle] A cone's whole opening.
 * @property {number} [height] How far up it reaches; 0 means 2 m.
 * @property {number} [delay] Seconds until it hurts.
 * @property {number} [duration] Seconds that it lasts; 0 for one strike.
 * @property {number} [damage] Dealt once by a strike, or else each second.
 * @property {boolean} [throughWalls] Not 0 if walls do not stop it.
 * @property {Vec3Like} [velocity] How it moves. If this and the next two are 0, they are estimated from what is observed.
 * @property {number} [turnRate] How fast its yaw rises.
 * @property {number} [growth] How fast its edge moves outward once it hurts.
 * @property {number} [movesFor] Seconds until it stays as it then is; 0 for never.
 * @property {Id} [owner] The agent that causes it and does not avoid it, or 0.
 */
/** @type {Layout<Required<Area>, Area>} */
export const AreaLayout = {
  size: 88,
  isSized: true,
  make: () => ({
    shape: AreaShape.make(),
    position: Vec3.make(),
    yaw: f32.make(),
    length: f32.make(),
    width: f32.make(),
    angle: f32.make(),
    height: f32.make(),
    delay: f32.make(),
    duration: f32.make(),
    damage: f32.make(),
    throughWalls: Bool.make(),
    velocity: Vec3.make(),
    turnRate: f32.make(),
    growth: f32.make(),
    movesFor: f32.make(),
    owner: id.make(),
  }),
  read(view, at, into) {
    into.shape = AreaShape.read(view, at + 4, into.shape);
    into.position = Vec3.read(view, at + 8, into.position);
    into.yaw = view.getFloat32(at + 20, true);
    into.length = view.getFloat32(at + 24, true);
    into.width = view.getFloat32(at + 28, true);
    into.angle = view.getFloat32(at + 32, true);
    into.height = view.getFloat32(at + 36, true);
    into.delay = view.getFloat32(at + 40, true);
    into.duration = view.getFloat32(at + 44, true);
    into.damage = view.getFloat32(at + 48, true);
    into.throughWalls = Bool.read(view, at + 52, into.throughWalls);
    into.velocity = Vec3.read(view, at + 56, into.velocity);
    into.turnRate = view.getFloat32(at + 68, true);
    into.growth = view.getFloat32(at + 72, true);
    into.movesFor = view.getFloat32(at + 76, true);
    into.owner = id.read(view, at + 80, into.owner);
    return into;
  },
  write(view, at, value) {
    if (value.shape != null) AreaShape.write(view, at + 4, value.shape);
    if (value.position != null) Vec3.write(view, at + 8, value.position);
    if (value.yaw != null) view.setFloat32(at + 20, value.yaw, true);
    if (value.length != null) view.setFloat32(at + 24, value.length, true);
    if (value.width != null) view.setFloat32(at + 28, value.width, true);
    if (value.angle != null) view.setFloat32(at + 32, value.angle, true);
    if (value.height != null) view.setFloat32(at + 36, value.height, true);
    if (value.delay != null) view.setFloat32(at + 40, value.delay, true);
    if (value.duration != null) view.setFloat32(at + 44, value.duration, true);
    if (value.damage != null) view.setFloat32(at + 48, value.damage, true);
    if (value.throughWalls != null) Bool.write(view, at + 52, value.throughWalls);
    if (value.velocity != null) Vec3.write(view, at + 56, value.velocity);
    if (value.turnRate != null) view.setFloat32(at + 68, value.turnRate, true);
    if (value.growth != null) view.setFloat32(at + 72, value.growth, true);
    if (value.movesFor != null) view.setFloat32(at + 76, value.movesFor, true);
    if (value.owner != null) id.write(view, at + 80, value.owner);
  },
};

/**
 * What the last update did. Work is in the budget's units.
 * @typedef {object} Stats
 * @property {number} work All the work that the budget limits.
 * @property {number} forecasts Threats that were forecast.
 * @property {number} stamps Threats that were stamped on the danger map.
 * @property {number} plans Turns in which an agent made a route or a plan, or aimed at a player.
 * @property {number} deferredThreats Threats that wait for a new forecast.
 * @property {number} deferredAgents Agents that wait to plan.
 * @property {number} longestWait Seconds for which the longest of those has waited.
 */
/** @type {Layout<Stats, Stats>} */
export const StatsLayout = {
  size: 32,
  isSized: true,
  make: () => ({
    work: u32.make(),
    forecasts: u32.make(),
    stamps: u32.make(),
    plans: u32.make(),
    deferredThreats: u32.make(),
    deferredAgents: u32.make(),
    longestWait: f32.make(),
  }),
  read(view, at, into) {
    into.work = u32.read(view, at + 4, into.work);
    into.forecasts = u32.read(view, at + 8, into.forecasts);
    into.stamps = u32.read(view, at + 12, into.stamps);
    into.plans = u32.read(view, at + 16, into.plans);
    into.deferredThreats = u32.read(view, at + 20, into.deferredThreats);
    into.deferredAgents = u32.read(view, at + 24, into.deferredAgents);
    into.longestWait = view.getFloat32(at + 28, true);
    return into;
  },
  write(view, at, value) {
    if (value.work != null) u32.write(view, at + 4, value.work);
    if (value.forecasts != null) u32.write(view, at + 8, value.forecasts);
    if (value.stamps != null) u32.write(view, at + 12, value.stamps);
    if (value.plans != null) u32.write(view, at + 16, value.plans);
    if (value.deferredThreats != null) u32.write(view, at + 20, value.deferredThreats);
    if (value.deferredAgents != null) u32.write(view, at + 24, value.deferredAgents);
    if (value.longestWait != null) view.setFloat32(at + 28, value.longestWait, true);
  },
};

/**
 * How a world is set up. A field that is 0 takes its default.
 * @typedef {object} Settings
 * @property {Coordinates} [coordinates] A SidestepCoordinates. The next three fields adjust it.
 * @property {number} [metersPerUnit] The length of the game's unit, such as 1/32 for 32 pixels to the meter.
 * @property {Vec3Like} [forward] The level axis that a body faces along until it is rotated.
 * @property {Winding} [winding] A SidestepWinding.
 * @property {number} [cellSize] The width of the grid's cells: 0.25 m, or 0.5 m for tiles.
 * @property {number} [height] The headroom that agents need: 1.8 m.
 * @property {number} [step] The highest step that agents take: 0.4 m.
 * @property {number} [slope] The steepest floor: 45 degrees, in radians.
 * @property {number} [radius] The radius of the smallest agent: 0.2 m.
 * @property {bigint} [seed] Decides every random draw.
 */
/** @type {Layout<Required<Settings>, Settings>} */
export const SettingsLayout = {
  size: 56,
  isSized: true,
  make: () => ({
    coordinates: Coordinates.make(),
    metersPerUnit: f32.make(),
    forward: Vec3.make(),
    winding: Winding.make(),
    cellSize: f32.make(),
    height: f32.make(),
    step: f32.make(),
    slope: f32.make(),
    radius: f32.make(),
    seed: u64.make(),
  }),
  read(view, at, into) {
    into.coordinates = Coordinates.read(view, at + 4, into.coordinates);
    into.metersPerUnit = view.getFloat32(at + 8, true);
    into.forward = Vec3.read(view, at + 12, into.forward);
    into.winding = Winding.read(view, at + 24, into.winding);
    into.cellSize = view.getFloat32(at + 28, true);
    into.height = view.getFloat32(at + 32, true);
    into.step = view.getFloat32(at + 36, true);
    into.slope = view.getFloat32(at + 40, true);
    into.radius = view.getFloat32(at + 44, true);
    into.seed = u64.read(view, at + 48, into.seed);
    return into;
  },
  write(view, at, value) {
    if (value.coordinates != null) Coordinates.write(view, at + 4, value.coordinates);
    if (value.metersPerUnit != null) view.setFloat32(at + 8, value.metersPerUnit, true);
    if (value.forward != null) Vec3.write(view, at + 12, value.forward);
    if (value.winding != null) Winding.write(view, at + 24, value.winding);
    if (value.cellSize != null) view.setFloat32(at + 28, value.cellSize, true);
    if (value.height != null) view.setFloat32(at + 32, value.height, true);
    if (value.step != null) view.setFloat32(at + 36, value.step, true);
    if (value.slope != null) view.setFloat32(at + 40, value.slope, true);
    if (value.radius != null) view.setFloat32(at + 44, value.radius, true);
    if (value.seed != null) u64.write(view, at + 48, value.seed);
  },
};

/**
 * Something that happened in the last update, for animation and voice lines.
 * @typedef {object} Event
 * @property {EventKind} kind What happened.
 * @property {Id} agent To whom.
 * @property {Id} about The threat or the player, or 0.
 */
/** @type {Layout<Event, Event>} */
export const EventLayout = {
  size: 24,
  isSized: true,
  make: () => ({
    kind: EventKind.make(),
    agent: id.make(),
    about: id.make(),
  }),
  read(view, at, into) {
    into.kind = EventKind.read(view, at + 4, into.kind);
    into.agent = id.read(view, at + 8, into.agent);
    into.about = id.read(view, at + 16, into.about);
    return into;
  },
  write(view, at, value) {
    if (value.kind != null) EventKind.write(view, at + 4, value.kind);
    if (value.agent != null) id.write(view, at + 8, value.agent);
    if (value.about != null) id.write(view, at + 16, value.about);
  },
};

/**
 * A gun's cone, or that of eyes. Observe it with the muzzle's position and rotation.
 * @typedef {object} LineOfFire
 * @property {Vec3Like} [muzzle] Where it comes from.
 * @property {Vec3Like} [aim] Where it points.
 * @property {number} [cone] Its whole width seen from above.
 * @property {number} [verticalCone] Its whole width seen from the side. With 0 it is aimed up or down at whoever is there.
 * @property {number} [range] How far it reaches over the ground.
 * @property {number} [damagePerSecond] What it deals while it fires.
 * @property {number} [costPerSecond] The seconds of detour that a second in it is worth, damage aside.
 * @property {number} [delay] Seconds until it opens fire.
 * @property {number} [duration] Seconds that it then lasts; 0 for until it is removed.
 * @property {number} [burst] Seconds that each burst lasts; 0 if it never pauses.
 * @property {number} [pause] Seconds between bursts.
 * @property {number} [magazine] Bursts until it reloads; 0 if it never does.
 * @property {number} [reload] Seconds that reloading takes.
 * @property {number} [turnRate] How fast its yaw rises.
 * @property {number} [sweep] The whole arc about `aim` at whose ends it turns back; 0 if it turns on.
 * @property {Id} [owner] The agent that fires it and does not avoid it, or 0.
 */
/** @type {Layout<Required<LineOfFire>, LineOfFire>} */
export const LineOfFireLayout = {
  size: 88,
  isSized: true,
  make: () => ({
    muzzle: Vec3.make(),
    aim: Vec3.make(),
    cone: f32.make(),
    verticalCone: f32.make(),
    range: f32.make(),
    damagePerSecond: f32.make(),
    costPerSecond: f32.make(),
    delay: f32.make(),
    duration: f32.make(),
    burst: f32.make(),
    pause: f32.make(),
    magazine: u32.make(),
    reload: f32.make(),
    turnRate: f32.make(),
    sweep: f32.make(),
    owner: id.make(),
  }),
  read(view, at, into) {
    into.muzzle = Vec3.read(view, at + 4, into.muzzle);
    into.aim = Vec3.read(view, at + 16, into.aim);
    into.cone = view.getFloat32(at + 28, true);
    into.verticalCone = view.getFloat32(at + 32, true);
    into.range = view.getFloat32(at + 36, true);
    into.damagePerSecond = view.getFloat32(at + 40, true);
    into.costPerSecond = view.getFloat32(at + 44, true);
    into.delay = view.getFloat32(at + 48, true);
    into.duration = view.getFloat32(at + 52, true);
    into.burst = view.getFloat32(at + 56, true);
    into.pause = view.getFloat32(at + 60, true);
    into.magazine = u32.read(view, at + 64, into.magazine);
    into.reload = view.getFloat32(at + 68, true);
    into.turnRate = view.getFloat32(at + 72, true);
    into.sweep = view.getFloat32(at + 76, true);
    into.owner = id.read(view, at + 80, into.owner);
    return into;
  },
  write(view, at, value) {
    if (value.muzzle != null) Vec3.write(view, at + 4, value.muzzle);
    if (value.aim != null) Vec3.write(view, at + 16, value.aim);
    if (value.cone != null) view.setFloat32(at + 28, value.cone, true);
    if (value.verticalCone != null) view.setFloat32(at + 32, value.verticalCone, true);
    if (value.range != null) view.setFloat32(at + 36, value.range, true);
    if (value.damagePerSecond != null) view.setFloat32(at + 40, value.damagePerSecond, true);
    if (value.costPerSecond != null) view.setFloat32(at + 44, value.costPerSecond, true);
    if (value.delay != null) view.setFloat32(at + 48, value.delay, true);
    if (value.duration != null) view.setFloat32(at + 52, value.duration, true);
    if (value.burst != null) view.setFloat32(at + 56, value.burst, true);
    if (value.pause != null) view.setFloat32(at + 60, value.pause, true);
    if (value.magazine != null) u32.write(view, at + 64, value.magazine);
    if (value.reload != null) view.setFloat32(at + 68, value.reload, true);
    if (value.turnRate != null) view.setFloat32(at + 72, value.turnRate, true);
    if (value.sweep != null) view.setFloat32(at + 76, value.sweep, true);
    if (value.owner != null) id.write(view, at + 80, value.owner);
  },
};

/**
 * A place where a lost player may be.
 * @typedef {object} Belief
 * @property {Vec3Like} place On the floor.
 * @property {number} share Its share of the belief.
 */
/** @type {Layout<Belief, Belief>} */
export const BeliefLayout = {
  size: 20,
  isSized: true,
  make: () => ({
    place: Vec3.make(),
    share: f32.make(),
  }),
  read(view, at, into) {
    into.place = Vec3.read(view, at + 4, into.place);
    into.share = view.getFloat32(at + 16, true);
    return into;
  },
  write(view, at, value) {
    if (value.place != null) Vec3.write(view, at + 4, value.place);
    if (value.share != null) view.setFloat32(at + 16, value.share, true);
  },
};

/**
 * A drop, a jump or a ladder.
 * @typedef {object} Link
 * @property {Vec3Like} [start] Where the feet leave the floor.
 * @property {Vec3Like} [end] Where they land.
 * @property {number} [duration] Seconds from one end to the other.
 * @property {boolean} [bothWays] Not 0 if it may also be taken from `end` to `start`.
 * @property {number} [maxRadius] The widest body that may take it; 0 means 0.5 m.
 */
/** @type {Layout<Required<Link>, Link>} */
export const LinkLayout = {
  size: 40,
  isSized: true,
  make: () => ({
    start: Vec3.make(),
    end: Vec3.make(),
    duration: f32.make(),
    bothWays: Bool.make(),
    maxRadius: f32.make(),
  }),
  read(view, at, into) {
    into.start = Vec3.read(view, at + 4, into.start);
    into.end = Vec3.read(view, at + 16, into.end);
    into.duration = view.getFloat32(at + 28, true);
    into.bothWays = Bool.read(view, at + 32, into.bothWays);
    into.maxRadius = view.getFloat32(at + 36, true);
    return into;
  },
  write(view, at, value) {
    if (value.start != null) Vec3.write(view, at + 4, value.start);
    if (value.end != null) Vec3.write(view, at + 16, value.end);
    if (value.duration != null) view.setFloat32(at + 28, value.duration, true);
    if (value.bothWays != null) Bool.write(view, at + 32, value.bothWays);
    if (value.maxRadius != null) view.setFloat32(at + 36, value.maxRadius, true);
  },
};

/**
 * A place that passes a position query.
 * @typedef {object} Position
 * @property {boolean} found 1 if there is one. If 0, so are the other fields.
 * @property {Vec3Like} place Where the feet are.
 * @property {number} score The product of the query's curves.
 * @property {boolean} crouches 1 if the body must crouch there to have its cover.
 * @property {number} arrival Seconds until the body is there.
 */
/** @type {Layout<Position, Position>} */
export const PositionLayout = {
  size: 32,
  isSized: true,
  make: () => ({
    found: Bool.make(),
    place: Vec3.make(),
    score: f32.make(),
    crouches: Bool.make(),
    arrival: f32.make(),
  }),
  read(view, at, into) {
    into.found = Bool.read(view, at + 4, into.found);
    into.place = Vec3.read(view, at + 8, into.place);
    into.score = view.getFloat32(at + 20, true);
    into.crouches = Bool.read(view, at + 24, into.crouches);
    into.arrival = view.getFloat32(at + 28, true);
    return into;
  },
  write(view, at, value) {
    if (value.found != null) Bool.write(view, at + 4, value.found);
    if (value.place != null) Vec3.write(view, at + 8, value.place);
    if (value.score != null) view.setFloat32(at + 20, value.score, true);
    if (value.crouches != null) Bool.write(view, at + 24, value.crouches);
    if (value.arrival != null) view.setFloat32(at + 28, value.arrival, true);
  },
};

/**
 * A threat that reaches a body, or comes within the room that it wants.
 * @typedef {object} Danger
 * @property {number} time Seconds from now.
 * @property {Id} threat The threat, or 0 if there is no danger.
 * @property {Vec3Like} position Where the body's feet are then.
 * @property {number} damage The damage if the forecast is exact: 0 for a near miss.
 */
/** @type {Layout<Danger, Danger>} */
export const DangerLayout = {
  size: 32,
  isSized: true,
  make: () => ({
    time: f32.make(),
    threat: id.make(),
    position: Vec3.make(),
    damage: f32.make(),
  }),
  read(view, at, into) {
    into.time = view.getFloat32(at + 4, true);
    into.threat = id.read(view, at + 8, into.threat);
    into.position = Vec3.read(view, at + 16, into.position);
    into.damage = view.getFloat32(at + 28, true);
    return into;
  },
  write(view, at, value) {
    if (value.time != null) view.setFloat32(at + 4, value.time, true);
    if (value.threat != null) id.write(view, at + 8, value.threat);
    if (value.position != null) Vec3.write(view, at + 16, value.position);
    if (value.damage != null) view.setFloat32(at + 28, value.damage, true);
  },
};

/**
 * How a projectile's flight ends.
 * @typedef {object} Arc
 * @property {boolean} explodes 1 if it goes off. If 0, so are the next three fields.
 * @property {Vec3Like} position Where it goes off.
 * @property {number} time Seconds until then.
 * @property {number} spread The distance from `position` that holds the truth 90 % of the time.
 * @property {number} bounces How often it bounces.
 */
/** @type {Layout<Arc, Arc>} */
export const ArcLayout = {
  size: 32,
  isSized: true,
  make: () => ({
    explodes: Bool.make(),
    position: Vec3.make(),
    time: f32.make(),
    spread: f32.make(),
    bounces: u32.make(),
  }),
  read(view, at, into) {
    into.explodes = Bool.read(view, at + 4, into.explodes);
    into.position = Vec3.read(view, at + 8, into.position);
    into.time = view.getFloat32(at + 20, true);
    into.spread = view.getFloat32(at + 24, true);
    into.bounces = u32.read(view, at + 28, into.bounces);
    return into;
  },
  write(view, at, value) {
    if (value.explodes != null) Bool.write(view, at + 4, value.explodes);
    if (value.position != null) Vec3.write(view, at + 8, value.position);
    if (value.time != null) view.setFloat32(at + 20, value.time, true);
    if (value.spread != null) view.setFloat32(at + 24, value.spread, true);
    if (value.bounces != null) u32.write(view, at + 28, value.bounces);
  },
};

/**
 * A hunter, and the target that it wants to cut off.
 * @typedef {object} Pursuit
 * @property {Vec3Like} [hunter] The hunter's feet.
 * @property {number} [radius] The hunter's radius.
 * @property {number} [speed] The hunter's top speed.
 * @property {Vec3Like} [target] The target's feet.
 * @property {Vec3Like} [targetVelocity] The target's velocity.
 */
/** @type {Layout<Required<Pursuit>, Pursuit>} */
export const PursuitLayout = {
  size: 48,
  isSized: true,
  make: () => ({
    hunter: Vec3.make(),
    radius: f32.make(),
    speed: f32.make(),
    target: Vec3.make(),
    targetVelocity: Vec3.make(),
  }),
  read(view, at, into) {
    into.hunter = Vec3.read(view, at + 4, into.hunter);
    into.radius = view.getFloat32(at + 16, true);
    into.speed = view.getFloat32(at + 20, true);
    into.target = Vec3.read(view, at + 24, into.target);
    into.targetVelocity = Vec3.read(view, at + 36, into.targetVelocity);
    return into;
  },
  write(view, at, value) {
    if (value.hunter != null) Vec3.write(view, at + 4, value.hunter);
    if (value.radius != null) view.setFloat32(at + 16, value.radius, true);
    if (value.speed != null) view.setFloat32(at + 20, value.speed, true);
    if (value.target != null) Vec3.write(view, at + 24, value.target);
    if (value.targetVelocity != null) Vec3.write(view, at + 36, value.targetVelocity);
  },
};

/**
 * Where and when a hunter expects to meet its target.
 * @typedef {object} Intercept
 * @property {boolean} found 1 if the hunter has a way there. If 0, so are the other fields.
 * @property {boolean} inTime 1 if the hunter is there first. If 0, this is where it comes closest.
 * @property {Vec3Like} position The place.
 * @property {number} time Seconds until the target is there.
 */
/** @type {Layout<Intercept, Intercept>} */
export const InterceptLayout = {
  size: 28,
  isSized: true,
  make: () => ({
    found: Bool.make(),
    inTime: Bool.make(),
    position: Vec3.make(),
    time: f32.make(),
  }),
  read(view, at, into) {
    into.found = Bool.read(view, at + 4, into.found);
    into.inTime = Bool.read(view, at + 8, into.inTime);
    into.position = Vec3.read(view, at + 12, into.position);
    into.time = view.getFloat32(at + 24, true);
    return into;
  },
  write(view, at, value) {
    if (value.found != null) Bool.write(view, at + 4, value.found);
    if (value.inTime != null) Bool.write(view, at + 8, value.inTime);
    if (value.position != null) Vec3.write(view, at + 12, value.position);
    if (value.time != null) view.setFloat32(at + 24, value.time, true);
  },
};

/**
 * A corner of a route.
 * @typedef {object} Waypoint
 * @property {Vec3Like} position Where the feet are.
 * @property {number} leave A body that is here sooner waits until so many seconds have passed.
 * @property {number} speed The fastest that it walks toward this corner.
 * @property {Id} link The link by which it goes on from here, or 0.
 */
/** @type {Layout<Waypoint, Waypoint>} */
export const WaypointLayout = {
  size: 32,
  isSized: true,
  make: () => ({
    position: Vec3.make(),
    leave: f32.make(),
    speed: f32.make(),
    link: id.make(),
  }),
  read(view, at, into) {
    into.position = Vec3.read(view, at + 4, into.position);
    into.leave = view.getFloat32(at + 16, true);
    into.speed = view.getFloat32(at + 20, true);
    into.link = id.read(view, at + 24, into.link);
    return into;
  },
  write(view, at, value) {
    if (value.position != null) Vec3.write(view, at + 4, value.position);
    if (value.leave != null) view.setFloat32(at + 16, value.leave, true);
    if (value.speed != null) view.setFloat32(at + 20, value.speed, true);
    if (value.link != null) id.write(view, at + 24, value.link);
  },
};

/**
 * Where a thing is expected at some time.
 * @typedef {object} ForecastPoint
 * @property {number} time Seconds from now.
 * @property {Vec3Like} position A player's feet, a projectile's center, or the middle of a vehicle's footprint.
 * @property {number} spread The distance from `position` that holds the truth 90 % of the time.
 */
/** @type {Layout<ForecastPoint, ForecastPoint>} */
export const ForecastPointLayout = {
  size: 24,
  isSized: true,
  make: () => ({
    time: f32.make(),
    position: Vec3.make(),
    spread: f32.make(),
  }),
  read(view, at, into) {
    into.time = view.getFloat32(at + 4, true);
    into.position = Vec3.read(view, at + 8, into.position);
    into.spread = view.getFloat32(at + 20, true);
    return into;
  },
  write(view, at, value) {
    if (value.time != null) view.setFloat32(at + 4, value.time, true);
    if (value.position != null) Vec3.write(view, at + 8, value.position);
    if (value.spread != null) view.setFloat32(at + 20, value.spread, true);
  },
};

/**
 * Something that the library believes or intends.
 * @typedef {object} Shape
 * @property {ShapeKind} kind What to draw.
 * @property {Id} thing The agent, player or threat that it belongs to.
 * @property {Meaning} meaning What it stands for.
 * @property {Vec3Like} position Its center, or a segment's start.
 * @property {Vec3Like} end A segment's end.
 * @property {number} width Its size across `yaw`.
 * @property {number} length Its size along `yaw`.
 * @property {number} yaw Where a rectangle points.
 * @property {number} from Seconds until a danger begins; 0 or less if it has begun.
 * @property {number} until Seconds until a danger ends.
 * @property {number} damage The damage of a danger.
 * @property {number} reserved Always 0.
 */
/** @type {Layout<Shape, Shape>} */
export const ShapeLayout = {
  size: 72,
  isSized: true,
  make: () => ({
    kind: ShapeKind.make(),
    thing: id.make(),
    meaning: Meaning.make(),
    position: Vec3.make(),
    end: Vec3.make(),
    width: f32.make(),
    length: f32.make(),
    yaw: f32.make(),
    from: f32.make(),
    until: f32.make(),
    damage: f32.make(),
    reserved: u32.make(),
  }),
  read(view, at, into) {
    into.kind = ShapeKind.read(view, at + 4, into.kind);
    into.thing = id.read(view, at + 8, into.thing);
    into.meaning = Meaning.read(view, at + 16, into.meaning);
    into.position = Vec3.read(view, at + 20, into.position);
    into.end = Vec3.read(view, at + 32, into.end);
    into.width = view.getFloat32(at + 44, true);
    into.length = view.getFloat32(at + 48, true);
    into.yaw = view.getFloat32(at + 52, true);
    into.from = view.getFloat32(at + 56, true);
    into.until = view.getFloat32(at + 60, true);
    into.damage = view.getFloat32(at + 64, true);
    into.reserved = u32.read(view, at + 68, into.reserved);
    return into;
  },
  write(view, at, value) {
    if (value.kind != null) ShapeKind.write(view, at + 4, value.kind);
    if (value.thing != null) id.write(view, at + 8, value.thing);
    if (value.meaning != null) Meaning.write(view, at + 16, value.meaning);
    if (value.position != null) Vec3.write(view, at + 20, value.position);
    if (value.end != null) Vec3.write(view, at + 32, value.end);
    if (value.width != null) view.setFloat32(at + 44, value.width, true);
    if (value.length != null) view.setFloat32(at + 48, value.length, true);
    if (value.yaw != null) view.setFloat32(at + 52, value.yaw, true);
    if (value.from != null) view.setFloat32(at + 56, value.from, true);
    if (value.until != null) view.setFloat32(at + 60, value.until, true);
    if (value.damage != null) view.setFloat32(at + 64, value.damage, true);
    if (value.reserved != null) u32.write(view, at + 68, value.reserved);
  },
};

/**
 * Where a thing is and how it moves. What is not given is estimated over a few frames.
 * @typedef {object} Motion
 * @property {Vec3Like} position The feet of an agent or player, a projectile's center, or the middle of a vehicle's footprint.
 * @property {Vec3Like} [velocity] In units a second.
 * @property {QuatLike} [rotation] Turns the game's forward axis to where the body faces.
 * @property {Vec3Like} [spin] Angular velocity in world space, in radians a second.
 * @property {number} [fuse] Seconds left on a projectile's fuse.
 * @property {number} [age] How many seconds before the next update's moment all this was so; usually 0.
 */
/** @type {Layout<Required<Motion>, Motion>} */
export const MotionLayout = {
  size: 68,
  isSized: true,
  make: () => ({
    position: Vec3.make(),
    velocity: Vec3.make(),
    rotation: Quat.make(),
    spin: Vec3.make(),
    fuse: f32.make(),
    age: f32.make(),
  }),
  read(view, at, into) {
    into.position = Vec3.read(view, at + 8, into.position);
    into.velocity = Vec3.read(view, at + 20, into.velocity);
    into.rotation = Quat.read(view, at + 32, into.rotation);
    into.spin = Vec3.read(view, at + 48, into.spin);
    into.fuse = view.getFloat32(at + 60, true);
    into.age = view.getFloat32(at + 64, true);
    return into;
  },
  write(view, at, value) {
    if (value.position != null) Vec3.write(view, at + 8, value.position);
    else throw new TypeError("a motion needs a `position`");
    if (value.velocity != null) Vec3.write(view, at + 20, value.velocity);
    if (value.rotation != null) Quat.write(view, at + 32, value.rotation);
    if (value.spin != null) Vec3.write(view, at + 48, value.spin);
    if (value.fuse != null) view.setFloat32(at + 60, value.fuse, true);
    if (value.age != null) view.setFloat32(at + 64, value.age, true);
    view.setUint32(at + 4, (value.velocity == null ? 0 : 1) | (value.rotation == null ? 0 : 2) | (value.spin == null ? 0 : 4) | (value.fuse == null ? 0 : 8), true);
  },
};

/**
 * How to launch a grenade.
 * @typedef {object} Throw
 * @property {ThrowAnswer} answer Unless one was found, the other fields are 0.
 * @property {ThrowStyle} style How it gets there.
 * @property {Vec3Like} from Where it leaves the hand.
 * @property {Vec3Like} velocity At that moment.
 * @property {number} cook Seconds for which it is held first, with its fuse burning.
 * @property {Vec3Like} blastAt Where it is forecast to go off.
 * @property {number} damage The damage that is expected, if the target does not dodge.
 */
/** @type {Layout<Throw, Throw>} */
export const ThrowLayout = {
  size: 56,
  isSized: true,
  make: () => ({
    answer: ThrowAnswer.make(),
    style: ThrowStyle.make(),
    from: Vec3.make(),
    velocity: Vec3.make(),
    cook: f32.make(),
    blastAt: Vec3.make(),
    damage: f32.make(),
  }),
  read(view, at, into) {
    into.answer = ThrowAnswer.read(view, at + 4, into.answer);
    into.style = ThrowStyle.read(view, at + 8, into.style);
    into.from = Vec3.read(view, at + 12, into.from);
    into.velocity = Vec3.read(view, at + 24, into.velocity);
    into.cook = view.getFloat32(at + 36, true);
    into.blastAt = Vec3.read(view, at + 40, into.blastAt);
    into.damage = view.getFloat32(at + 52, true);
    return into;
  },
  write(view, at, value) {
    if (value.answer != null) ThrowAnswer.write(view, at + 4, value.answer);
    if (value.style != null) ThrowStyle.write(view, at + 8, value.style);
    if (value.from != null) Vec3.write(view, at + 12, value.from);
    if (value.velocity != null) Vec3.write(view, at + 24, value.velocity);
    if (value.cook != null) view.setFloat32(at + 36, value.cook, true);
    if (value.blastAt != null) Vec3.write(view, at + 40, value.blastAt);
    if (value.damage != null) view.setFloat32(at + 52, value.damage, true);
  },
};

/**
 * A throw to plan.
 * @typedef {object} ThrowRequest
 * @property {Vec3Like} [hand] Where the grenade is let go.
 * @property {number} [maxSpeed] The fastest throw.
 * @property {Vec3Like} [target] The target's feet.
 * @property {Vec3Like} [targetVelocity] The target is taken to keep it.
 * @property {number} [cook] The longest that a timed fuse may burn in the hand.
 * @property {number} [aimError] By what angle the arm may be off.
 * @property {number} [speedError] By what share its speed may be off.
 * @property {number} [minDamage] The least share of the blast's damage that is worth a throw; 0 means 0.2.
 * @property {number} [dodgeReaction] Seconds until a target who dodges sets off.
 * @property {number} [dodgeSpeed] How fast they then run; 0 if they do not dodge.
 * @property {boolean} [flush] Not 0 to drive the target out into the thrower's sight.
 */
/** @type {Layout<Required<ThrowRequest>, ThrowRequest>} */
export const ThrowRequestLayout = {
  size: 72,
  isSized: true,
  make: () => ({
    hand: Vec3.make(),
    maxSpeed: f32.make(),
    target: Vec3.make(),
    targetVelocity: Vec3.make(),
    cook: f32.make(),
    aimError: f32.make(),
    speedError: f32.make(),
    minDamage: f32.make(),
    dodgeReaction: f32.make(),
    dodgeSpeed: f32.make(),
    flush: Bool.make(),
  }),
  read(view, at, into) {
    into.hand = Vec3.read(view, at + 4, into.hand);
    into.maxSpeed = view.getFloat32(at + 16, true);
    into.target = Vec3.read(view, at + 20, into.target);
    into.targetVelocity = Vec3.read(view, at + 32, into.targetVelocity);
    into.cook = view.getFloat32(at + 44, true);
    into.aimError = view.getFloat32(at + 48, true);
    into.speedError = view.getFloat32(at + 52, true);
    into.minDamage = view.getFloat32(at + 56, true);
    into.dodgeReaction = view.getFloat32(at + 60, true);
    into.dodgeSpeed = view.getFloat32(at + 64, true);
    into.flush = Bool.read(view, at + 68, into.flush);
    return into;
  },
  write(view, at, value) {
    if (value.hand != null) Vec3.write(view, at + 4, value.hand);
    if (value.maxSpeed != null) view.setFloat32(at + 16, value.maxSpeed, true);
    if (value.target != null) Vec3.write(view, at + 20, value.target);
    if (value.targetVelocity != null) Vec3.write(view, at + 32, value.targetVelocity);
    if (value.cook != null) view.setFloat32(at + 44, value.cook, true);
    if (value.aimError != null) view.setFloat32(at + 48, value.aimError, true);
    if (value.speedError != null) view.setFloat32(at + 52, value.speedError, true);
    if (value.minDamage != null) view.setFloat32(at + 56, value.minDamage, true);
    if (value.dodgeReaction != null) view.setFloat32(at + 60, value.dodgeReaction, true);
    if (value.dodgeSpeed != null) view.setFloat32(at + 64, value.dodgeSpeed, true);
    if (value.flush != null) Bool.write(view, at + 68, value.flush);
  },
};

/** Every call of the C interface on a world. A last argument `into` is filled in and returned. */
export class Calls {
  #native;

  /** @param {Native} native */
  constructor(native) {
    this.#native = native;
  }

  /**
   * Reads the advice for a batch of agents. A bad entry gets no advice.
   * @param {ArrayLike<Id>} agents
   * @param {Advice[]} [into]
   * @returns {Advice[]}
   */
  advice(agents, into) {
    const it = this.#native.begin();
    const agentsAt = it.putAll(id, agents);
    const adviceAt = it.room(AdviceLayout, agents.length);
    it.check(it.exports.sidestep_advice(it.world, agentsAt, agents.length, adviceAt));
    return it.getAll(AdviceLayout, adviceAt, agents.length, into);
  }

  /**
   * Reads the `tag` of the entry `index` of an agent's `moves`.
   * @param {Id} agent
   * @param {number} index
   */
  moveTag(agent, index) {
    const it = this.#native.begin();
    while (it.outgrew(it.exports.sidestep_move_tag(it.world, agent, it.whole("index", index), it.list(Bytes), it.capacity, it.countAt)));
    return it.getText();
  }

  /**
   * Adds a batch of areas as threats. A bad entry gets the id 0. `team` may be left out.
   * @param {ArrayLike<Area>} areas
   * @param {number} [team]
   * @param {Id[]} [into]
   * @returns {Id[]}
   */
  addAreas(areas, team, into) {
    const it = this.#native.begin();
    const areasAt = it.putAll(AreaLayout, areas);
    const idsAt = it.room(id, areas.length);
    it.check(it.exports.sidestep_add_areas(it.world, team == null ? NO_TEAM : it.whole("team", team), areasAt, areas.length, idsAt));
    return it.getAll(id, idsAt, areas.length, into);
  }

  /**
   * Gives a live threat another area, which agents need not notice anew. `team` may be left out.
   * @param {Id} threat
   * @param {Area} area
   * @param {number} [team]
   */
  replaceArea(threat, area, team) {
    const it = this.#native.begin();
    const areaAt = it.put(AreaLayout, area);
    it.check(it.exports.sidestep_replace_area(it.world, threat, team == null ? NO_TEAM : it.whole("team", team), areaAt));
  }

  /**
   * Sets the work that each update may spend on forecasting, stamping and planning, in units of about 1,000 instructions. The most urgent goes first, and the rest waits for a later update.
   * @param {number} units
   */
  setBudget(units) {
    const it = this.#native.begin();
    it.check(it.exports.sidestep_set_budget(it.world, it.whole("units", units)));
  }

  /**
   * Reads what the last update did, and what it had to put off.
   * @param {Stats} [into]
   * @returns {Stats}
   */
  stats(into) {
    const it = this.#native.begin();
    const statsAt = it.room(StatsLayout, 1);
    it.check(it.exports.sidestep_stats(it.world, statsAt));
    return it.get(StatsLayout, statsAt, into);
  }

  /**
   * Lists the bytes of a baked file that holds the world's level, grid and obstacles.
   */
  worldToBaked() {
    const it = this.#native.begin();
    while (it.outgrew(it.exports.sidestep_world_to_baked(it.world, it.list(Bytes), it.capacity, it.countAt)));
    return it.getBytes();
  }

  /**
   * Adds a behavior of the game's own, for the profiles that list `name` under `custom`.
   * @param {string} name
   */
  addBehavior(name) {
    const it = this.#native.begin();
    const nameAt = it.putText(name);
    const customAt = it.room(id, 1);
    it.check(it.exports.sidestep_add_behavior(it.world, nameAt, customAt));
    return it.get(id, customAt);
  }

  /**
   * Says where such a behavior would have an agent go and stay, at a `pace` from 0.05 to 1 of its top speed. It competes as the profile says, from the agent's next choice until it is withdrawn.
   * @param {Id} agent
   * @param {Id} custom
   * @param {Vec3Like} destination
   * @param {number} pace
   */
  propose(agent, custom, destination, pace) {
    const it = this.#native.begin();
    const destinationAt = it.put(Vec3, destination);
    it.check(it.exports.sidestep_propose(it.world, agent, custom, destinationAt, it.number("pace", pace)));
  }

  /**
   * Takes back what `propose` said.
   * @param {Id} agent
   * @param {Id} custom
   */
  withdraw(agent, custom) {
    const it = this.#native.begin();
    it.check(it.exports.sidestep_withdraw(it.world, agent, custom));
  }

  /**
   * Reads one of such a behavior's `settings` in an agent's profile.
   * @param {Id} agent
   * @param {Id} custom
   * @param {string} name
   */
  customSetting(agent, custom, name) {
    const it = this.#native.begin();
    const nameAt = it.putText(name);
    const valueAt = it.room(f32, 1);
    it.check(it.exports.sidestep_custom_setting(it.world, agent, custom, nameAt, valueAt));
    return it.get(f32, valueAt);
  }

  /**
   * Lists what happened in the last update.
   * @param {Event[]} [into]
   * @returns {Event[]}
   */
  events(into) {
    const it = this.#native.begin();
    while (it.outgrew(it.exports.sidestep_events(it.world, it.list(EventLayout), it.capacity, it.countAt)));
    return it.getList(EventLayout, into);
  }

  /**
   * Loads a profile from the RON `text` of the file `name`, or a shipped one if `text` is left out. Its `extends` may name a shipped profile or a file that was loaded before; the disk is not read. Loading a name again keeps its id, and changes every agent that has it or a profile that extends it. After a fault the last good ones stay in force.
   * @param {string} name
   * @param {string | undefined} [text]
   */
  loadProfile(name, text) {
    const it = this.#native.begin();
    const nameAt = it.putText(name);
    const textAt = it.putText(text);
    const idAt = it.room(id, 1);
    it.check(it.exports.sidestep_load_profile(it.world, nameAt, textAt, idAt));
    return it.get(id, idAt);
  }

  /**
   * Loads a kind of projectile or vehicle from the RON `text` of the file `name`, or a shipped one if `text` is left out. Loading a name again keeps its id, and changes the threats added from then on.
   * @param {string} name
   * @param {string | undefined} [text]
   */
  loadThreatKind(name, text) {
    const it = this.#native.begin();
    const nameAt = it.putText(name);
    const textAt = it.putText(text);
    const idAt = it.room(id, 1);
    it.check(it.exports.sidestep_load_threat_kind(it.world, nameAt, textAt, idAt));
    return it.get(id, idAt);
  }

  /**
   * Loads a position query from the RON `text` of the file `name`, or "cover", "flank" or "retreat" if `text` is left out. Loading a name again keeps its id, and changes the orders given from then on.
   * @param {string} name
   * @param {string | undefined} [text]
   */
  loadPositionQuery(name, text) {
    const it = this.#native.begin();
    const nameAt = it.putText(name);
    const textAt = it.putText(text);
    const idAt = it.room(id, 1);
    it.check(it.exports.sidestep_load_position_query(it.world, nameAt, textAt, idAt));
    return it.get(id, idAt);
  }

  /**
   * Adds a line of fire as a threat. `team` may be left out.
   * @param {LineOfFire} line
   * @param {number} [team]
   */
  addLineOfFire(line, team) {
    const it = this.#native.begin();
    const lineAt = it.put(LineOfFireLayout, line);
    const threatAt = it.room(id, 1);
    it.check(it.exports.sidestep_add_line_of_fire(it.world, team == null ? NO_TEAM : it.whole("team", team), lineAt, threatAt));
    return it.get(id, threatAt);
  }

  /**
   * Gives a live threat another line, which agents need not notice anew. `team` may be left out.
   * @param {Id} threat
   * @param {LineOfFire} line
   * @param {number} [team]
   */
  replaceLineOfFire(threat, line, team) {
    const it = this.#native.begin();
    const lineAt = it.put(LineOfFireLayout, line);
    it.check(it.exports.sidestep_replace_line_of_fire(it.world, threat, team == null ? NO_TEAM : it.whole("team", team), lineAt));
  }

  /**
   * Finds the first of a shooter's team who would be hit if it fired along a line for the next `seconds`, or 0.
   * @param {Id} shooter
   * @param {LineOfFire} line
   * @param {number} seconds
   */
  friendInLine(shooter, line, seconds) {
    const it = this.#native.begin();
    const lineAt = it.put(LineOfFireLayout, line);
    const teammateAt = it.room(id, 1);
    it.check(it.exports.sidestep_friend_in_line(it.world, shooter, lineAt, it.number("seconds", seconds), teammateAt));
    return it.get(id, teammateAt);
  }

  /**
   * Reads what an agent does about the player that it chases.
   * @param {Id} agent
   */
  roleOf(agent) {
    const it = this.#native.begin();
    const roleAt = it.room(Role, 1);
    it.check(it.exports.sidestep_role_of(it.world, agent, roleAt));
    return it.get(Role, roleAt);
  }

  /**
   * Lists where a team takes a lost player to be, as places a meter apart. It is empty while none of the team searches.
   * @param {Id} player
   * @param {number} [team]
   * @param {Belief[]} [into]
   * @returns {Belief[]}
   */
  whereabouts(player, team = 0, into) {
    const it = this.#native.begin();
    while (it.outgrew(it.exports.sidestep_whereabouts(it.world, player, it.whole("team", team), it.list(BeliefLayout), it.capacity, it.countAt)));
    return it.getList(BeliefLayout, into);
  }

  /**
   * Tells a team that a player has given themselves away at a place. Its search starts over from there.
   * @param {Id} player
   * @param {Vec3Like} place
   * @param {number} [team]
   */
  reportNoise(player, place, team = 0) {
    const it = this.#native.begin();
    const placeAt = it.put(Vec3, place);
    it.check(it.exports.sidestep_report_noise(it.world, player, it.whole("team", team), placeAt));
  }

  /**
   * Tells of a route that a player has taken before. The latest twelve are kept.
   * @param {Id} player
   * @param {Points} route
   */
  addPlayerRoute(player, route) {
    const it = this.#native.begin();
    const routeAt = it.putPoints(route);
    it.check(it.exports.sidestep_add_player_route(it.world, player, routeAt, it.countPoints(route)));
  }

  /**
   * Lists the corners of one of those routes, where `index` 0 is the oldest. It is empty past the last.
   * @param {Id} player
   * @param {number} index
   * @param {Vec3Like[]} [into]
   * @returns {Vec3Like[]}
   */
  playerRoute(player, index, into) {
    const it = this.#native.begin();
    while (it.outgrew(it.exports.sidestep_player_route(it.world, player, it.whole("index", index), it.list(Vec3), it.capacity, it.countAt)));
    return it.getList(Vec3, into);
  }

  /**
   * Stops learning physics and spreads if `learning` is 0, or else resumes. What has been learned stays in use.
   * @param {boolean} learning
   */
  setLearning(learning) {
    const it = this.#native.begin();
    it.check(it.exports.sidestep_set_learning(it.world, learning ? 1 : 0));
  }

  /**
   * Lists the text of a threat kind's file, with what has been learned of a live threat's kind.
   * @param {Id} threat
   */
  learnedKind(threat) {
    const it = this.#native.begin();
    while (it.outgrew(it.exports.sidestep_learned_kind(it.world, threat, it.list(Bytes), it.capacity, it.countAt)));
    return it.getText();
  }

  /**
   * Adds a link. `tag` may be left out, or the game's name for the move.
   * @param {Link} link
   * @param {string | undefined} [tag]
   */
  addLink(link, tag) {
    const it = this.#native.begin();
    const linkAt = it.put(LinkLayout, link);
    const tagAt = it.putText(tag);
    const idAt = it.room(id, 1);
    it.check(it.exports.sidestep_add_link(it.world, linkAt, tagAt, idAt));
    return it.get(id, idAt);
  }

  /**
   * Removes a link.
   * @param {Id} id
   */
  removeLink(id) {
    const it = this.#native.begin();
    it.check(it.exports.sidestep_remove_link(it.world, id));
  }

  /**
   * Reads a link that was added, or a ledge that the library found.
   * @param {Id} id
   * @param {Required<Link>} [into]
   * @returns {Required<Link>}
   */
  link(id, into) {
    const it = this.#native.begin();
    const linkAt = it.room(LinkLayout, 1);
    it.check(it.exports.sidestep_link(it.world, id, linkAt));
    return it.get(LinkLayout, linkAt, into);
  }

  /**
   * Reads the tag of a link. That of a ledge is "drop" or "climb".
   * @param {Id} id
   */
  linkTag(id) {
    const it = this.#native.begin();
    while (it.outgrew(it.exports.sidestep_link_tag(it.world, id, it.list(Bytes), it.capacity, it.countAt)));
    return it.getText();
  }

  /**
   * Makes the floor in the box between two corners count `cost` times its length, from 1 to 32.
   * @param {Vec3Like} corner
   * @param {Vec3Like} opposite
   * @param {number} cost
   */
  addCost(corner, opposite, cost) {
    const it = this.#native.begin();
    const cornerAt = it.put(Vec3, corner);
    const oppositeAt = it.put(Vec3, opposite);
    const idAt = it.room(id, 1);
    it.check(it.exports.sidestep_add_cost(it.world, cornerAt, oppositeAt, it.number("cost", cost), idAt));
    return it.get(id, idAt);
  }

  /**
   * Takes back what `addCost` did.
   * @param {Id} id
   */
  removeCost(id) {
    const it = this.#native.begin();
    it.check(it.exports.sidestep_remove_cost(it.world, id));
  }

  /**
   * Orders an agent to a place, by a route of the library's. Repeating it changes nothing.
   * @param {Id} agent
   * @param {Vec3Like} place
   */
  goTo(agent, place) {
    const it = this.#native.begin();
    const placeAt = it.put(Vec3, place);
    it.check(it.exports.sidestep_go_to(it.world, agent, placeAt));
  }

  /**
   * Has the game's own path watched while the agent walks it. SidestepAdvice's `path` then answers go, wait or detour. Call it only when the path changes.
   * @param {Id} agent
   * @param {Points} path
   * @param {number} speed
   */
  follow(agent, path, speed) {
    const it = this.#native.begin();
    const pathAt = it.putPoints(path);
    it.check(it.exports.sidestep_follow(it.world, agent, pathAt, it.countPoints(path), it.number("speed", speed)));
  }

  /**
   * Orders an agent to cut a player off. Agents that chase one player share out its routes.
   * @param {Id} agent
   * @param {Id} player
   */
  chase(agent, player) {
    const it = this.#native.begin();
    it.check(it.exports.sidestep_chase(it.world, agent, player));
  }

  /**
   * Takes back an agent's order.
   * @param {Id} agent
   */
  cancelOrder(agent) {
    const it = this.#native.begin();
    it.check(it.exports.sidestep_cancel_order(it.world, agent));
  }

  /**
   * Turns down an agent's advice: it ignores the threat that it was about, or drops its order.
   * @param {Id} agent
   */
  decline(agent) {
    const it = this.#native.begin();
    it.check(it.exports.sidestep_decline(it.world, agent));
  }

  /**
   * Caps an agent's speed. Infinity lifts the cap.
   * @param {Id} agent
   * @param {number} limit
   */
  limitSpeed(agent, limit) {
    const it = this.#native.begin();
    it.check(it.exports.sidestep_limit_speed(it.world, agent, it.number("limit", limit)));
  }

  /**
   * Gives an agent no advice for a while, as when it is stunned. 0 frees it.
   * @param {Id} agent
   * @param {number} seconds
   */
  setBusy(agent, seconds) {
    const it = this.#native.begin();
    it.check(it.exports.sidestep_set_busy(it.world, agent, it.number("seconds", seconds)));
  }

  /**
   * Gives an agent another profile.
   * @param {Id} agent
   * @param {Id} profile
   */
  setProfile(agent, profile) {
    const it = this.#native.begin();
    it.check(it.exports.sidestep_set_profile(it.world, agent, profile));
  }

  /**
   * Sets a number, such as health, that the agent's profile can read as `Fact("name")`.
   * @param {Id} agent
   * @param {string} name
   * @param {number} value
   */
  setFact(agent, name, value) {
    const it = this.#native.begin();
    const nameAt = it.putText(name);
    it.check(it.exports.sidestep_set_fact(it.world, agent, nameAt, it.number("value", value)));
  }

  /**
   * Says that an agent knows of a threat, or if `noticed` is 0 that it no longer does. This is how an agent with `perception: Game` learns of threats.
   * @param {Id} agent
   * @param {Id} threat
   * @param {boolean} noticed
   */
  setNoticed(agent, threat, noticed) {
    const it = this.#native.begin();
    it.check(it.exports.sidestep_set_noticed(it.world, agent, threat, noticed ? 1 : 0));
  }

  /**
   * Says whether an agent with `perception: Game` sees the player that it chases.
   * @param {Id} agent
   * @param {boolean} seen
   */
  setPlayerSeen(agent, seen) {
    const it = this.#native.begin();
    it.check(it.exports.sidestep_set_player_seen(it.world, agent, seen ? 1 : 0));
  }

  /**
   * Names the places that a player is likely to head for, such as objectives and exits.
   * @param {Id} player
   * @param {Points} goals
   */
  setPlayerGoals(player, goals) {
    const it = this.#native.begin();
    const goalsAt = it.putPoints(goals);
    it.check(it.exports.sidestep_set_player_goals(it.world, player, goalsAt, it.countPoints(goals)));
  }

  /**
   * Puts an agent on a team, which hears its warnings and whose threats count as friendly.
   * @param {Id} agent
   * @param {number} team
   */
  setTeam(agent, team) {
    const it = this.#native.begin();
    it.check(it.exports.sidestep_set_team(it.world, agent, it.whole("team", team)));
  }

  /**
   * Switches one of an agent's behaviors off, or on again. `behavior` is a SidestepBehavior.
   * @param {Id} agent
   * @param {Behavior} behavior
   * @param {boolean} enabled
   */
  setEnabled(agent, behavior, enabled) {
    const it = this.#native.begin();
    it.check(it.exports.sidestep_set_enabled(it.world, agent, Behavior.number(behavior), enabled ? 1 : 0));
  }

  /**
   * Adds a closed door, or a wall that can break. The grid within 3 m is baked again in this call.
   * @param {Points} vertices
   * @param {ArrayLike<number>} indices
   */
  addObstacle(vertices, indices) {
    const it = this.#native.begin();
    const verticesAt = it.putPoints(vertices);
    const indicesAt = it.putAll(u32, indices);
    const obstacleAt = it.room(id, 1);
    it.check(it.exports.sidestep_add_obstacle(it.world, verticesAt, it.countPoints(vertices), indicesAt, indices.length, obstacleAt));
    return it.get(id, obstacleAt);
  }

  /**
   * Removes an obstacle. The grid within 3 m is baked again in this call.
   * @param {Id} obstacle
   */
  removeObstacle(obstacle) {
    const it = this.#native.begin();
    it.check(it.exports.sidestep_remove_obstacle(it.world, obstacle));
  }

  /**
   * Adds an obstacle that is collided with at once, and baked under the budget over the next updates.
   * @param {Points} vertices
   * @param {ArrayLike<number>} indices
   */
  queueObstacle(vertices, indices) {
    const it = this.#native.begin();
    const verticesAt = it.putPoints(vertices);
    const indicesAt = it.putAll(u32, indices);
    const obstacleAt = it.room(id, 1);
    it.check(it.exports.sidestep_queue_obstacle(it.world, verticesAt, it.countPoints(vertices), indicesAt, indices.length, obstacleAt));
    return it.get(id, obstacleAt);
  }

  /**
   * Bakes a mesh for `addPart`. Other calls go on meanwhile, so make this one on another thread. `kind` is a SidestepPartKind. `radius` is that of the agents that a navmesh was made for.
   * @param {Points} vertices
   * @param {ArrayLike<number>} indices
   * @param {PartKind} kind
   * @param {number} radius
   */
  bakePart(vertices, indices, kind, radius) {
    const it = this.#native.begin();
    const verticesAt = it.putPoints(vertices);
    const indicesAt = it.putAll(u32, indices);
    const bakedAt = it.room(id, 1);
    it.check(it.exports.sidestep_bake_part(it.world, verticesAt, it.countPoints(vertices), indicesAt, indices.length, PartKind.number(kind), it.number("radius", radius), bakedAt));
    return it.get(id, bakedAt);
  }

  /**
   * Adds a part that was baked, under a new id. Only where it meets others is baked in this call.
   * @param {Id} baked
   */
  addPart(baked) {
    const it = this.#native.begin();
    const partAt = it.room(id, 1);
    it.check(it.exports.sidestep_add_part(it.world, baked, partAt));
    return it.get(id, partAt);
  }

  /**
   * Removes a part or an obstacle, or drops a part that was baked and not added. Where an obstacle was is baked under the budget.
   * @param {Id} part
   */
  removePart(part) {
    const it = this.#native.begin();
    it.check(it.exports.sidestep_remove_part(it.world, part));
  }

  /**
   * Says whether routes have yet to catch up with an obstacle.
   */
  isBaking() {
    const it = this.#native.begin();
    const bakingAt = it.room(Bool, 1);
    it.check(it.exports.sidestep_is_baking(it.world, bakingAt));
    return it.get(Bool, bakingAt);
  }

  /**
   * Bakes all that waits in this call.
   */
  finishBaking() {
    const it = this.#native.begin();
    it.check(it.exports.sidestep_finish_baking(it.world));
  }

  /**
   * Moves the world's origin to the point `by`: what was at p is now at p - by. Every id stays valid.
   * @param {Vec3Like} by
   */
  shiftOrigin(by) {
    const it = this.#native.begin();
    const byAt = it.put(Vec3, by);
    it.check(it.exports.sidestep_shift_origin(it.world, byAt));
  }

  /**
   * Orders an agent to take and hold the best position of a query, hidden from the eyes of `enemies` and in sight of `targets`. Repeat it as those move: the agent keeps its position while that does.
   * @param {Id} agent
   * @param {Id} query
   * @param {Points} enemies
   * @param {Points} targets
   */
  takePosition(agent, query, enemies, targets) {
    const it = this.#native.begin();
    const enemiesAt = it.putPoints(enemies);
    const targetsAt = it.putPoints(targets);
    it.check(it.exports.sidestep_take_position(it.world, agent, query, enemiesAt, it.countPoints(enemies), targetsAt, it.countPoints(targets)));
  }

  /**
   * Reads the position that an agent goes to or holds.
   * @param {Id} agent
   * @param {Position} [into]
   * @returns {Position}
   */
  positionOf(agent, into) {
    const it = this.#native.begin();
    const positionAt = it.room(PositionLayout, 1);
    it.check(it.exports.sidestep_position_of(it.world, agent, positionAt));
    return it.get(PositionLayout, positionAt, into);
  }

  /**
   * Asks for an agent's best positions, and leaves its order as it is. The event POSITIONS_FOUND tells when `positions` has them.
   * @param {Id} agent
   * @param {Id} query
   * @param {Points} enemies
   * @param {Points} targets
   */
  askPositions(agent, query, enemies, targets) {
    const it = this.#native.begin();
    const enemiesAt = it.putPoints(enemies);
    const targetsAt = it.putPoints(targets);
    it.check(it.exports.sidestep_ask_positions(it.world, agent, query, enemiesAt, it.countPoints(enemies), targetsAt, it.countPoints(targets)));
  }

  /**
   * Lists the answer to `askPositions`, the best first.
   * @param {Id} agent
   * @param {Position[]} [into]
   * @returns {Position[]}
   */
  positions(agent, into) {
    const it = this.#native.begin();
    while (it.outgrew(it.exports.sidestep_positions(it.world, agent, it.list(PositionLayout), it.capacity, it.countAt)));
    return it.getList(PositionLayout, into);
  }

  /**
   * Lists the timed route to the entry `index` of `positions`.
   * @param {Id} agent
   * @param {number} index
   * @param {Waypoint[]} [into]
   * @returns {Waypoint[]}
   */
  positionRoute(agent, index, into) {
    const it = this.#native.begin();
    while (it.outgrew(it.exports.sidestep_position_route(it.world, agent, it.whole("index", index), it.list(WaypointLayout), it.capacity, it.countAt)));
    return it.getList(WaypointLayout, into);
  }

  /**
   * Says how the entry `index` of `positions` scores, term by term, in meters.
   * @param {Id} agent
   * @param {number} index
   */
  explainPosition(agent, index) {
    const it = this.#native.begin();
    while (it.outgrew(it.exports.sidestep_explain_position(it.world, agent, it.whole("index", index), it.list(Bytes), it.capacity, it.countAt)));
    return it.getText();
  }

  /**
   * Finds the worst danger to a body that stands at each of a batch of places between two times, in seconds from now. `until` may be infinite. With an `agent`, the body and its margins are the agent's, and only threats that it knows count. With 0, every threat counts, and the body has `radius`: at most 0.5 m or some profile's.
   * @param {Id} agent
   * @param {number} radius
   * @param {Points} places
   * @param {number} from
   * @param {number} until
   * @param {Danger[]} [into]
   * @returns {Danger[]}
   */
  dangerAtAsInC(agent, radius, places, from, until, into) {
    const it = this.#native.begin();
    const placesAt = it.putPoints(places);
    const dangersAt = it.room(DangerLayout, it.countPoints(places));
    it.check(it.exports.sidestep_danger_at(it.world, agent, it.number("radius", radius), placesAt, it.countPoints(places), it.number("from", from), it.number("until", until), dangersAt));
    return it.getAll(DangerLayout, dangersAt, it.countPoints(places), into);
  }

  /**
   * Finds the first danger to a body that sets off now along a path on the floor. `agent` and `radius` are as for `dangerAt`.
   * @param {Id} agent
   * @param {number} radius
   * @param {Points} path
   * @param {number} speed
   * @param {Danger} [into]
   * @returns {Danger}
   */
  dangerAlong(agent, radius, path, speed, into) {
    const it = this.#native.begin();
    const pathAt = it.putPoints(path);
    const dangerAt = it.room(DangerLayout, 1);
    it.check(it.exports.sidestep_danger_along(it.world, agent, it.number("radius", radius), pathAt, it.countPoints(path), it.number("speed", speed), dangerAt));
    return it.get(DangerLayout, dangerAt, into);
  }

  /**
   * Forecasts a throw without adding it, and lists points that are close enough to draw as lines.
   * @param {Id} kind
   * @param {Motion} launch
   * @param {{arc: Arc, points: Vec3Like[]}} [into]
   * @returns {{arc: Arc, points: Vec3Like[]}}
   */
  predictArc(kind, launch, into) {
    const it = this.#native.begin();
    const launchAt = it.put(MotionLayout, launch);
    const arcAt = it.room(ArcLayout, 1);
    while (it.outgrew(it.exports.sidestep_predict_arc(it.world, kind, launchAt, arcAt, it.list(Vec3), it.capacity, it.countAt)));
    const arc = it.get(ArcLayout, arcAt, into?.arc);
    const points = it.getList(Vec3, into?.points);
    return into ?? { arc, points };
  }

  /**
   * Plans one interception from the target's present motion, and lists the corners of the hunter's route. `chase` guesses better, since it learns from where the target has been.
   * @param {Pursuit} pursuit
   * @param {{intercept: Intercept, route: Vec3Like[]}} [into]
   * @returns {{intercept: Intercept, route: Vec3Like[]}}
   */
  planIntercept(pursuit, into) {
    const it = this.#native.begin();
    const pursuitAt = it.put(PursuitLayout, pursuit);
    const interceptAt = it.room(InterceptLayout, 1);
    while (it.outgrew(it.exports.sidestep_plan_intercept(it.world, pursuitAt, interceptAt, it.list(Vec3), it.capacity, it.countAt)));
    const intercept = it.get(InterceptLayout, interceptAt, into?.intercept);
    const route = it.getList(Vec3, into?.route);
    return into ?? { intercept, route };
  }

  /**
   * Says in a sentence why an agent did or did not react to a threat.
   * @param {Id} agent
   * @param {Id} threat
   */
  explain(agent, threat) {
    const it = this.#native.begin();
    while (it.outgrew(it.exports.sidestep_explain(it.world, agent, threat, it.list(Bytes), it.capacity, it.countAt)));
    return it.getText();
  }

  /**
   * Reads what keeps an agent from following its route.
   * @param {Id} agent
   */
  delay(agent) {
    const it = this.#native.begin();
    const delayAt = it.room(Delay, 1);
    it.check(it.exports.sidestep_delay(it.world, agent, delayAt));
    return it.get(Delay, delayAt);
  }

  /**
   * Begins a recording for `sidestep view`, of at most `max_bytes` (4 KiB to 1 GiB). A file that is full, or is there already, is kept as NAME.previous.EXTENSION. With a left out `path` it is kept in memory, for `recording`.
   * @param {string | undefined} path
   * @param {number} maxBytes
   */
  recordStart(path, maxBytes) {
    const it = this.#native.begin();
    const pathAt = it.putText(path);
    it.check(it.exports.sidestep_record_start(it.world, pathAt, it.whole("maxBytes", maxBytes)));
  }

  /**
   * Records the last update. With no recording begun, this and the next two calls do nothing.
   */
  recordFrame() {
    const it = this.#native.begin();
    it.check(it.exports.sidestep_record_frame(it.world));
  }

  /**
   * Gives an agent, a player or a threat the name that the replay shows.
   * @param {Id} thing
   * @param {string} name
   */
  recordName(thing, name) {
    const it = this.#native.begin();
    const nameAt = it.putText(name);
    it.check(it.exports.sidestep_record_name(it.world, thing, nameAt));
  }

  /**
   * Notes that the game dealt damage to an agent, with what the agent had made of the threat.
   * @param {Id} agent
   * @param {Id} threat
   * @param {number} damage
   */
  recordHurt(agent, threat, damage) {
    const it = this.#native.begin();
    it.check(it.exports.sidestep_record_hurt(it.world, agent, threat, it.number("damage", damage)));
  }

  /**
   * Ends the recording. So does freeing the world.
   */
  recordStop() {
    const it = this.#native.begin();
    it.check(it.exports.sidestep_record_stop(it.world));
  }

  /**
   * Lists the bytes of the last recording in memory, as its file would hold them, or its `previous` file.
   * @param {boolean} previous
   */
  recording(previous) {
    const it = this.#native.begin();
    while (it.outgrew(it.exports.sidestep_recording(it.world, previous ? 1 : 0, it.list(Bytes), it.capacity, it.countAt)));
    return it.getBytes();
  }

  /**
   * Lists the corners of an agent's route that are still ahead.
   * @param {Id} agent
   * @param {Waypoint[]} [into]
   * @returns {Waypoint[]}
   */
  waypoints(agent, into) {
    const it = this.#native.begin();
    while (it.outgrew(it.exports.sidestep_waypoints(it.world, agent, it.list(WaypointLayout), it.capacity, it.countAt)));
    return it.getList(WaypointLayout, into);
  }

  /**
   * Finds the cheapest route for a body of some `radius` and `speed`, whatever the danger. The list is empty if there is none.
   * @param {Vec3Like} start
   * @param {Vec3Like} goal
   * @param {number} radius
   * @param {number} speed
   * @param {Waypoint[]} [into]
   * @returns {Waypoint[]}
   */
  findRoute(start, goal, radius, speed, into) {
    const it = this.#native.begin();
    const startAt = it.put(Vec3, start);
    const goalAt = it.put(Vec3, goal);
    while (it.outgrew(it.exports.sidestep_find_route(it.world, startAt, goalAt, it.number("radius", radius), it.number("speed", speed), it.list(WaypointLayout), it.capacity, it.countAt)));
    return it.getList(WaypointLayout, into);
  }

  /**
   * Lists where a player is expected within `seconds`.
   * @param {Id} player
   * @param {number} seconds
   * @param {ForecastPoint[]} [into]
   * @returns {ForecastPoint[]}
   */
  playerForecast(player, seconds, into) {
    const it = this.#native.begin();
    while (it.outgrew(it.exports.sidestep_player_forecast(it.world, player, it.number("seconds", seconds), it.list(ForecastPointLayout), it.capacity, it.countAt)));
    return it.getList(ForecastPointLayout, into);
  }

  /**
   * Lists where a projectile or a vehicle is expected within `seconds`, from 0 to 60, or until it goes off. The list is empty for any other threat, and until the first forecast.
   * @param {Id} threat
   * @param {number} seconds
   * @param {ForecastPoint[]} [into]
   * @returns {ForecastPoint[]}
   */
  threatForecast(threat, seconds, into) {
    const it = this.#native.begin();
    while (it.outgrew(it.exports.sidestep_threat_forecast(it.world, threat, it.number("seconds", seconds), it.list(ForecastPointLayout), it.capacity, it.countAt)));
    return it.getList(ForecastPointLayout, into);
  }

  /**
   * Lists versioned bytes that hold all that changes while the world runs: agents, players, threats, plans and obstacles. The level, the profiles, the threat kinds and the budget are left out.
   */
  save() {
    const it = this.#native.begin();
    while (it.outgrew(it.exports.sidestep_save(it.world, it.list(Bytes), it.capacity, it.countAt)));
    return it.getBytes();
  }

  /**
   * Goes on from what `save` wrote, under the ids of that time. The world must have its level or a patch of it, and its profiles. After an error it is as it was.
   * @param {Uint8Array | ArrayBuffer} bytes
   */
  restore(bytes) {
    const it = this.#native.begin();
    const bytesAt = it.putBytes(bytes);
    it.check(it.exports.sidestep_restore(it.world, bytesAt, bytes.byteLength));
  }

  /**
   * Like `restore`, for a level that has been rebuilt so much that it seems unrelated.
   * @param {Uint8Array | ArrayBuffer} bytes
   */
  restoreOnAnyLevel(bytes) {
    const it = this.#native.begin();
    const bytesAt = it.putBytes(bytes);
    it.check(it.exports.sidestep_restore_on_any_level(it.world, bytesAt, bytes.byteLength));
  }

  /**
   * Reads what differs from when the last restored save was written, a line for each. If the text is empty, the world goes on bit for bit.
   */
  restoreReport() {
    const it = this.#native.begin();
    while (it.outgrew(it.exports.sidestep_restore_report(it.world, it.list(Bytes), it.capacity, it.countAt)));
    return it.getText();
  }

  /**
   * Keeps this moment in a `slot` below SIDESTEP_SNAPSHOTS, for rollback. It is far cheaper than a save.
   * @param {number} slot
   */
  snapshot(slot) {
    const it = this.#native.begin();
    it.check(it.exports.sidestep_snapshot(it.world, it.whole("slot", slot)));
  }

  /**
   * Goes on, bit for bit, from the moment in a `slot`, which keeps it.
   * @param {number} slot
   */
  rollBack(slot) {
    const it = this.#native.begin();
    it.check(it.exports.sidestep_roll_back(it.world, it.whole("slot", slot)));
  }

  /**
   * Moves the clock on by `dt` seconds, which may be 0, and renews all advice. Whatever was added, observed or ordered since the last update describes this moment.
   * @param {number} dt
   */
  update(dt) {
    const it = this.#native.begin();
    it.check(it.exports.sidestep_update(it.world, it.number("dt", dt)));
  }

  /**
   * Reads the sum of all updates' `dt`, in seconds.
   */
  time() {
    const it = this.#native.begin();
    const timeAt = it.room(f64, 1);
    it.check(it.exports.sidestep_time(it.world, timeAt));
    return it.get(f64, timeAt);
  }

  /**
   * Lists shapes that show the danger, the forecasts and the routes. It takes far longer than an update.
   * @param {Shape[]} [into]
   * @returns {Shape[]}
   */
  debugShapes(into) {
    const it = this.#native.begin();
    while (it.outgrew(it.exports.sidestep_debug_shapes(it.world, it.list(ShapeLayout), it.capacity, it.countAt)));
    return it.getList(ShapeLayout, into);
  }

  /**
   * Adds a batch of agents. A bad entry gets the id 0. A team hears its members' warnings.
   * @param {Id} profile
   * @param {ArrayLike<Motion>} motions
   * @param {number} [team]
   * @param {Id[]} [into]
   * @returns {Id[]}
   */
  addAgents(profile, motions, team = 0, into) {
    const it = this.#native.begin();
    const motionsAt = it.putAll(MotionLayout, motions);
    const idsAt = it.room(id, motions.length);
    it.check(it.exports.sidestep_add_agents(it.world, profile, it.whole("team", team), motionsAt, motions.length, idsAt));
    return it.getAll(id, idsAt, motions.length, into);
  }

  /**
   * Adds a batch of players, for agents to chase. A bad entry gets the id 0.
   * @param {ArrayLike<Motion>} motions
   * @param {Id[]} [into]
   * @returns {Id[]}
   */
  addPlayers(motions, into) {
    const it = this.#native.begin();
    const motionsAt = it.putAll(MotionLayout, motions);
    const idsAt = it.room(id, motions.length);
    it.check(it.exports.sidestep_add_players(it.world, motionsAt, motions.length, idsAt));
    return it.getAll(id, idsAt, motions.length, into);
  }

  /**
   * Adds a batch of projectiles or vehicles of one kind. A bad entry gets the id 0. `team` may be left out. A threat that is not observed follows its forecast. Remove a vehicle when it is gone; other threats remove themselves ten seconds after they are over and were last observed.
   * @param {Id} kind
   * @param {ArrayLike<Motion>} motions
   * @param {number} [team]
   * @param {Id[]} [into]
   * @returns {Id[]}
   */
  addThreats(kind, motions, team, into) {
    const it = this.#native.begin();
    const motionsAt = it.putAll(MotionLayout, motions);
    const idsAt = it.room(id, motions.length);
    it.check(it.exports.sidestep_add_threats(it.world, kind, team == null ? NO_TEAM : it.whole("team", team), motionsAt, motions.length, idsAt));
    return it.getAll(id, idsAt, motions.length, into);
  }

  /**
   * Adds a projectile or a vehicle that an agent causes. It is of that agent's team, and the agent avoids only its blast.
   * @param {Id} kind
   * @param {Id} owner
   * @param {Motion} motion
   */
  addOwnedThreat(kind, owner, motion) {
    const it = this.#native.begin();
    const motionAt = it.put(MotionLayout, motion);
    const threatAt = it.room(id, 1);
    it.check(it.exports.sidestep_add_owned_threat(it.world, kind, owner, motionAt, threatAt));
    return it.get(id, threatAt);
  }

  /**
   * Adds a vehicle that will drive through the corners of a `path` at `speed` and stop at the last, whatever stands in its way. `team` may be left out.
   * @param {Id} kind
   * @param {Motion} motion
   * @param {Points} path
   * @param {number} speed
   * @param {number} [team]
   */
  addVehicleOnPath(kind, motion, path, speed, team) {
    const it = this.#native.begin();
    const motionAt = it.put(MotionLayout, motion);
    const pathAt = it.putPoints(path);
    const threatAt = it.room(id, 1);
    it.check(it.exports.sidestep_add_vehicle_on_path(it.world, kind, team == null ? NO_TEAM : it.whole("team", team), motionAt, pathAt, it.countPoints(path), it.number("speed", speed), threatAt));
    return it.get(id, threatAt);
  }

  /**
   * Adds a crate or a barrel that is pushed about. Agents walk round it and shelter behind it, and nothing is baked. `position` is the middle of its bottom, and its `length` points along `yaw`. Observe and remove it as a threat.
   * @param {Vec3Like} position
   * @param {number} yaw
   * @param {number} width
   * @param {number} height
   * @param {number} length
   */
  addProp(position, yaw, width, height, length) {
    const it = this.#native.begin();
    const positionAt = it.put(Vec3, position);
    const propAt = it.room(id, 1);
    it.check(it.exports.sidestep_add_prop(it.world, positionAt, it.number("yaw", yaw), it.number("width", width), it.number("height", height), it.number("length", length), propAt));
    return it.get(id, propAt);
  }

  /**
   * Gives a live threat the blast, physics and body of a kind. Its motion and its burning fuse stay.
   * @param {Id} threat
   * @param {Id} kind
   */
  retune(threat, kind) {
    const it = this.#native.begin();
    it.check(it.exports.sidestep_retune(it.world, threat, kind));
  }

  /**
   * Lists all agents, then all players, then all threats, as after loading a game.
   * @param {Id[]} [into]
   * @returns {Id[]}
   */
  things(into) {
    const it = this.#native.begin();
    while (it.outgrew(it.exports.sidestep_things(it.world, it.list(id), it.capacity, it.countAt)));
    return it.getList(id, into);
  }

  /**
   * Reports how a batch of agents, players and threats move.
   * @param {ArrayLike<Id>} ids
   * @param {ArrayLike<Motion>} motions
   */
  observe(ids, motions) {
    const it = this.#native.begin();
    if (ids.length !== motions.length) throw new TypeError("`ids` and `motions` must have one length");
    const idsAt = it.putAll(id, ids);
    const motionsAt = it.putAll(MotionLayout, motions);
    it.check(it.exports.sidestep_observe(it.world, idsAt, motionsAt, motions.length));
  }

  /**
   * Removes a batch of agents, players and threats.
   * @param {ArrayLike<Id>} ids
   */
  remove(ids) {
    const it = this.#native.begin();
    const idsAt = it.putAll(id, ids);
    it.check(it.exports.sidestep_remove(it.world, idsAt, ids.length));
  }

  /**
   * Orders an agent to throw one grenade of a kind at a player, as soon as it has a good throw of at most `max_speed`. On the event THREW, launch it as `throwOf` says.
   * @param {Id} agent
   * @param {Id} player
   * @param {Id} kind
   * @param {number} maxSpeed
   */
  throwAt(agent, player, kind, maxSpeed) {
    const it = this.#native.begin();
    it.check(it.exports.sidestep_throw_at(it.world, agent, player, kind, it.number("maxSpeed", maxSpeed)));
  }

  /**
   * Reads an agent's latest throw, with its arm's error, or why it has none.
   * @param {Id} agent
   * @param {Throw} [into]
   * @returns {Throw}
   */
  throwOf(agent, into) {
    const it = this.#native.begin();
    const launchAt = it.room(ThrowLayout, 1);
    it.check(it.exports.sidestep_throw_of(it.world, agent, launchAt));
    return it.get(ThrowLayout, launchAt, into);
  }

  /**
   * Plans a throw in this call, with no agent. The blast spares the thrower and the feet of `friends`.
   * @param {Id} kind
   * @param {ThrowRequest} request
   * @param {Points} friends
   * @param {Throw} [into]
   * @returns {Throw}
   */
  planThrow(kind, request, friends, into) {
    const it = this.#native.begin();
    const requestAt = it.put(ThrowRequestLayout, request);
    const friendsAt = it.putPoints(friends);
    const launchAt = it.room(ThrowLayout, 1);
    it.check(it.exports.sidestep_plan_throw(it.world, kind, requestAt, friendsAt, it.countPoints(friends), launchAt));
    return it.get(ThrowLayout, launchAt, into);
  }
}
