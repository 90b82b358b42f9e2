// The fields of scenarios, lists in profiles and position queries, for the forms. The server checks every value.

/**
 * RON as JSON: a list or tuple is an array, and a struct an object. A variant has its name under `$`.
 * @typedef {any} Value
 *
 * @typedef {object} Type
 * @property {"number" | "text" | "switch" | "name" | "tuple" | "list" | "struct" | "choice"} is
 * @property {Value} [first] What a new one holds.
 * @property {boolean} [isWhole] Of a number.
 * @property {string} [among] What a name may be that of: a list of the scenario, `things`, or a kind of file.
 * @property {string[]} [labels] Of a tuple's numbers.
 * @property {number} [rise] Makes a tuple a place, which is at first so many meters over the ground. `first` is then an offset.
 * @property {Type} [item] Of a list.
 * @property {Record<string, Type>} [fields] Of a struct, or the variants of a choice. Keys that are numbers are not written.
 * @property {"usual" | "optional" | "order"} [absence] What it means if a field is left out: `first`, or nothing. An agent has one order.
 * @property {string} [subject] The list whose entries an event can happen to.
 */

/** @type {(first: number) => Type} */
const aNumber = (first) => ({ is: "number", first });
/** @type {(first: number) => Type} */
const aCount = (first) => ({ is: "number", first, isWhole: true });
/** @type {(first: string) => Type} */
const aText = (first) => ({ is: "text", first });
/** @type {Type} */
const aSwitch = { is: "switch", first: false };
/** @type {(among: string, first?: string) => Type} */
const aName = (among, first) => ({ is: "name", among, first });
/** @type {(first: number[], labels?: string[]) => Type} */
const aTuple = (first, labels = ["x", "y", "z"]) => ({ is: "tuple", first, labels });
/** @type {(rise: number, east?: number, south?: number) => Type} */
const aPlace = (rise, east = 0, south = 0) => ({ ...aTuple([east, rise, south]), rise });
/** `first` is how many items a new one has. @type {(item: Type, first?: number) => Type} */
const aList = (item, first = 0) => ({ is: "list", item, first });
/** @type {(fields: Record<string, Type>, subject?: string) => Type} */
const aStruct = (fields, subject) => ({ is: "struct", fields, subject });
/** @type {(fields: Record<string, Type>) => Type} */
const aChoice = (fields) => ({ is: "choice", fields });
/** @type {(words: string) => Type} */
const aWord = (words) => aChoice(Object.fromEntries(words.split(" ").map((word) => [word, aStruct({})])));
/** @type {(type: Type) => Type} */
const usual = (type) => ({ ...type, absence: "usual" });
/** @type {(type: Type) => Type} */
const optional = (type) => ({ ...type, absence: "optional" });
/** @type {(type: Type) => Type} */
const order = (type) => ({ ...type, absence: "order" });

const ZERO = usual(aNumber(0));
const AGENT = aName("agents");

export const ACTIONS = aChoice({
  Kick: aStruct({ velocity: aTuple([3, 2, 0]) }, "grenades"),
  Swerve: aStruct({ turn_deg_per_s: aNumber(30) }, "vehicles"),
  ChangeSpeed: aStruct({ to: aNumber(0), acceleration: aNumber(8) }, "vehicles"),
  SteerAt: aStruct({ agent: AGENT, turn_deg_per_s: aNumber(40) }, "vehicles"),
  Drive: aStruct({ speed: aNumber(8), turn_deg_per_m: aNumber(0) }, "vehicles"),
  Stun: aStruct({ seconds: aNumber(1) }, "agents"),
  Slow: aStruct({ speed: aNumber(2) }, "agents"),
  Lag: aStruct({ seconds: aNumber(0.2) }, "agents"),
  Dodge: aStruct({}, "players"),
  Evade: aStruct({ distance: aNumber(8) }, "players"),
  Flee: aStruct({ seconds: aNumber(3) }, "players"),
  Hide: aStruct({ within: aNumber(15) }, "players"),
  Run: aStruct({ velocity: aTuple([4, 0, 0]) }, "players"),
  Ride: aStruct({ vehicle: aName("vehicles") }, "players"),
});

/** The expectation that needs each order. @type {Record<string, string>} */
export const NEEDED_BY = { go_to: "Arrives", chase: "Catches", take_cover: "TakesCover", throw_at: "Deals" };

/** By the path of each list of a scenario: the word for an entry, its type, and the fields that a new one states beyond those that it must. @type {Record<string, [string, Type, string[]?]>} */
export const LISTS = {
  agents: ["agent", aStruct({
    name: aText(""), at: aPlace(0), heading_deg: ZERO, profile: usual(aName("profiles", "reference")), team: usual(aCount(0)),
    go_to: order(aPlace(0, 3)),
    chase: order(aName("players")),
    take_cover: order(aStruct({
      from: aList(aPlace(1.65, 4), 1), sees: usual(aList(aPlace(1.65, 0, 4))), within: aNumber(15), query: usual(aName("queries", "cover")),
    })),
    throw_at: order(aStruct({ target: aName("players"), max_speed: aNumber(16), fuse: aNumber(2.5), blast_radius: aNumber(5) })),
  })],
  players: ["player", aStruct({
    name: aText(""), speed: aNumber(5), path: aList(aPlace(0), 1), goals: usual(aList(aPlace(0, 3))),
    eyes: usual(aStruct({ range: usual(aNumber(40)), cone_deg: usual(aNumber(120)), reaction: usual(aNumber(0.35)) })),
  })],
  grenades: ["grenade", aStruct({
    name: aText(""), at: aPlace(1.5), velocity: usual(aTuple([0, 0, 0])), start: ZERO, kind: optional(aName("kinds", "frag")),
    fuse: optional(aNumber(2.5)), blast_radius: optional(aNumber(5)), spin: usual(aTuple([0, 0, 0])), team: optional(aCount(0)),
  }), ["fuse", "blast_radius"]],
  vehicles: ["vehicle", aStruct({
    name: aText(""), at: aPlace(0), heading_deg: ZERO, speed: aNumber(8), turn_deg_per_s: ZERO, start: ZERO,
    kind: optional(aName("kinds", "truck")), size: optional(aTuple([2, 1.6, 4.5], ["width", "height", "length"])),
    team: optional(aCount(0)), reported: usual(aWord("AsVehicle AsProp Never")), solid: usual(aSwitch),
  })],
  shots: ["shot", aStruct({
    name: aText(""), at: aPlace(1.2), velocity: aTuple([15, 0, 0]), start: ZERO, radius: usual(aNumber(0.05)),
    damage: usual(aNumber(100)), owner: optional(AGENT),
  })],
  guns: ["gun", aStruct({
    name: aText(""), at: aPlace(1.4), heading_deg: ZERO, cone_deg: aNumber(12), range: aNumber(30), damage_per_second: aNumber(40),
    start: ZERO, seconds: aNumber(10), turn_deg_per_s: ZERO, sweep_deg: optional(aNumber(40)),
    bursts: optional(aTuple([2, 1], ["fire", "pause"])), owner: optional(AGENT),
  })],
  links: ["link", aStruct({ from: aPlace(0), to: aPlace(0, 1), seconds: aNumber(1), both_ways: usual(aSwitch) })],
  "level[0]": ["box", aStruct({ min: aTuple([-1, 0, -1]), max: aTuple([1, 2, 1]), stairs: optional(aWord("PlusX MinusX PlusZ MinusZ")) })],
  events: ["event", aStruct({ time: aNumber(1), who: aName("things"), does: ACTIONS })],
  expect: ["expectation", aChoice({
    Unhurt: aStruct({ 0: AGENT }),
    HurtAtMost: aStruct({ 0: AGENT, 1: aNumber(35) }),
    StaysPut: aStruct({ 0: AGENT }),
    Arrives: aStruct({ 0: AGENT, 1: aNumber(10) }),
    Catches: aStruct({ 0: AGENT, 1: aNumber(10) }),
    TakesCover: aStruct({ 0: AGENT, 1: aNumber(10) }),
    Deals: aStruct({ 0: AGENT, 1: aNumber(35) }),
  })],
};

/** What a scenario has beside its lists. */
export const SCENE = aStruct({
  seconds: aNumber(6),
  bodies: usual(aWord("Sliding Sticky Ghosts Rapier")),
  physics: usual(aStruct({ restitution: usual(aNumber(0.4)), friction: usual(aNumber(0.5)), cap_spin: usual(aSwitch), capsules: usual(aSwitch) })),
});

export const CURVE_POINTS = aList(aTuple([0, 1], ["input", "factor"]), 1);

/** @type {(input: Type) => Record<string, Type>} */
const scoring = (input) => ({
  when: usual(aList(aChoice({ Above: aStruct({ 0: input, 1: aNumber(0) }), Below: aStruct({ 0: input, 1: aNumber(1) }) }))),
  curves: usual(aList(aStruct({ input, points: CURVE_POINTS }))),
});

export const QUERY = aStruct({
  within: usual(aNumber(15)), count: usual(aCount(3)), spacing: usual(aNumber(1.5)), peek: usual(aSwitch),
  ...scoring(aWord("Distance Cover CoverFromThreats Sight Leeway EnemyRange TargetRange Height FlankAngle FriendDistance SafeFor TravelTime DamageOnWay")),
});

/** The lists of a profile, by the last word of their paths. @type {Record<string, Type>} */
export const PROFILE_LISTS = {
  ...scoring(aChoice({ ...aWord("Distance TimeLeft Damage").fields, Fact: aStruct({ 0: aText("health") }) })),
  moves: aList(aStruct({
    tag: aText("dive"), direction_deg: aNumber(90), distance: aNumber(2.4), duration: aNumber(0.4),
    wind_up: ZERO, recovery: ZERO, cooldown: ZERO, preference: ZERO,
  })),
};
