// The lines along which an agent can be hit or seen, and what stops each.

import { distance, dot, facing, meetsBox, meters, minus, plus, raised } from "./vector.js";

/** @import { Figure, Moment, Replay } from "./replay.js" */
/** @import { Point } from "./vector.js" */

/** @typedef {{from: Point, to: Point, stop: Point | undefined}} Sight */

/** The shares of a body's height at which its chest and its head are. */
const [CHEST, HEAD] = [1 / 1.8, 1.65 / 1.8];
/** With no more agents than this and none chosen, the cover of all is shown. */
const FEW = 8;
/** The most lines for one agent. */
const MOST_SIGHTS = 8;

/** @type {(replay: Replay, moment: Moment, figures: Figure[]) => Sight[]} */
export function sights(replay, moment, figures) {
  const { chosen = Infinity, tick } = moment;
  if (chosen < replay.agents.length) return sightsOf(replay, chosen, tick, figures);
  if (replay.agents.length > FEW) return [];
  return replay.agents.flatMap((_, agent) => sightsOf(replay, agent, tick, figures)).filter(({ stop }) => stop);
}

/**
 * From each blast and gun that has it in range, and from the points of its position query.
 * @type {(replay: Replay, agent: number, tick: number, figures: Figure[]) => Sight[]}
 */
function sightsOf(replay, agent, tick, figures) {
  const feet = replay.pose(agent, tick)?.at;
  if (!feet) return [];
  const [chest, head] = [CHEST, HEAD].map((share) => raised(feet, share * replay.height(agent, tick)));
  const reach = replay.agents[agent].half_size[0];
  /** @type {(from: Point, to: Point) => Sight} */
  const sight = (from, to) => {
    const share = Math.min(replay.level(tick).cast(from, to, tick), meetsParked(replay, from, to, tick));
    return { from, to, stop: share <= 1 ? plus(from, minus(to, from), share) : undefined };
  };
  const matters = (/** @type {Figure} */ { meaning, owner, points, radius }) =>
    meaning === "blast" ? distance(meters(points[0]), chest) < radius / 100 + reach
    : meaning === "fire" || meaning === "aim" ? isAimedAt(points.map(meters), feet)
    : (meaning === "enemy" || meaning === "target") && owner === agent;
  return figures.filter(matters).slice(0, MOST_SIGHTS).map(({ meaning, points }) => {
    const from = meters(points[0]);
    // A forecast blast may lie on the ground, which rounding must not put it under.
    if (meaning === "blast") return sight(raised(from, 0.02), chest);
    const toHead = sight(from, head);
    return toHead.stop && meaning !== "target" ? sight(from, chest) : toHead;
  });
}

/** Whether a place is between the edges of a gun's cone. @type {(outline: Point[], place: Point) => boolean} */
function isAimedAt([muzzle, ...rim], place) {
  const [first, last, own] = [rim[0] ?? muzzle, rim.at(-2) ?? muzzle, place].map((point) =>
    Math.atan2(point[0] - muzzle[0], point[2] - muzzle[2]),
  );
  const past = (/** @type {number} */ heading) => (heading - first + 4 * Math.PI) % (2 * Math.PI);
  return past(own) <= past(last);
}

/** As `Level.cast`, for vehicles that stand. @type {(replay: Replay, from: Point, to: Point, tick: number) => number} */
function meetsParked(replay, from, to, tick) {
  return replay.data.things.reduce((least, { kind, half_size: [across, along], height }, index) => {
    const pose = kind === "vehicle" ? replay.pose(index, tick) : undefined;
    const before = pose && (replay.pose(index, tick - 3) ?? replay.pose(index, tick + 3));
    if (!pose || !before || distance(pose.at, before.at) > 0) return least;
    /** @type {(way: Point) => Point} */
    const turned = (way) => [dot(way, facing(pose.heading + Math.PI / 2)), way[1], dot(way, facing(pose.heading))];
    const share = meetsBox(turned(minus(from, pose.at)), turned(minus(to, from)), [-across, 0, -along], [across, height, along]);
    // It is no cover from what is inside it.
    return share > 0 ? Math.min(least, share) : least;
  }, Infinity);
}
