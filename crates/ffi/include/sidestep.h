// Sidestep lets game characters see danger coming. cbindgen writes this file; do not edit it.
//
// Status    Calls return SIDESTEP_STATUS_OK, or else sidestep_last_error() says what went wrong.
// Pointers  A pointer must be valid for its count during the call, and is not kept. It may be NULL
//           only where that count is 0 or its call says so. Text is UTF-8 and ends in a zero.
// Structs   Zero a struct and set its `size` to its sizeof, whether the call reads or fills it. In
//           an array, only the first needs its size. Later versions add fields only at the end.
// Batches   Every good entry takes effect. The status and the error tell of the first bad one.
// Lists     A call fills at most `capacity` entries and sets `*count` to how many there are. If that
//           is more, it returns SIDESTEP_STATUS_MORE.
// Units     Lengths, axes and rotations are the game's, as given in SidestepSettings. Times are in
//           seconds and angles in radians. A yaw is a turn about the game's up axis.
// Enums     Later versions may add values, so give every switch a default.
// Threads   Any thread may make any call. Calls on one world take turns.

#ifndef SIDESTEP_H
#define SIDESTEP_H

#include <stddef.h>
#include <stdint.h>

// The budget with which nothing is ever deferred.
#define SIDESTEP_UNLIMITED 4294967295

// The team of a threat that belongs to none.
#define SIDESTEP_NO_TEAM 4294967295

// How a call ended.
enum SidestepStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // It did what was asked.
  SIDESTEP_STATUS_OK = 0,
  // A list has more entries than its capacity. Those that fit were filled.
  SIDESTEP_STATUS_MORE = 1,
  // An argument cannot be used.
  SIDESTEP_STATUS_INVALID = 2,
  // A world or an id is null, stale or of the wrong kind.
  SIDESTEP_STATUS_UNKNOWN = 3,
  // The input is larger than the library accepts.
  SIDESTEP_STATUS_LIMIT = 4,
  // A text or a file could not be read or written.
  SIDESTEP_STATUS_FILE = 5,
  // The library has a bug. Its world refuses every call from now on, but can be freed.
  SIDESTEP_STATUS_PANIC = 6,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SidestepStatus SidestepStatus;
#else
typedef uint32_t SidestepStatus;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What to animate.
enum SidestepAction
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // There is no advice, and the game's own AI carries on.
  SIDESTEP_ACTION_NONE = 0,
  // Move at the advised velocity.
  SIDESTEP_ACTION_RUN = 1,
  // Stand, and set off when `leave_in` has passed.
  SIDESTEP_ACTION_WAIT = 2,
  // Stand where it has got to.
  SIDESTEP_ACTION_HOLD = 3,
  // Stay crouched behind low cover.
  SIDESTEP_ACTION_CROUCH = 4,
  // Stand frozen with fright.
  SIDESTEP_ACTION_FREEZE = 5,
  // Play the entry `move_index` of the profile's `moves`. The velocity is the move's own.
  SIDESTEP_ACTION_MOVE = 6,
  // Take a drop, a jump or a ladder. The velocity is the link's own.
  SIDESTEP_ACTION_LINK = 7,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SidestepAction SidestepAction;
#else
typedef uint32_t SidestepAction;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Why an agent moves.
enum SidestepBehavior
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // There is no advice.
  SIDESTEP_BEHAVIOR_NONE = 0,
  // It avoids a blast or an area.
  SIDESTEP_BEHAVIOR_DODGE = 1,
  // It avoids a vehicle.
  SIDESTEP_BEHAVIOR_FLEE_VEHICLE = 2,
  // It cuts a player off.
  SIDESTEP_BEHAVIOR_INTERCEPT_PLAYER = 3,
  // It carries out sidestep_go_to or sidestep_follow.
  SIDESTEP_BEHAVIOR_TRAVEL = 4,
  // A behavior that a game added through the Rust interface.
  SIDESTEP_BEHAVIOR_CUSTOM = 5,
  // It makes way for another agent, and then goes back to where it stood.
  SIDESTEP_BEHAVIOR_STEP_ASIDE = 6,
  // It goes to the position that a query chose, or holds it.
  SIDESTEP_BEHAVIOR_TAKE_POSITION = 7,
  // It stands to throw a grenade.
  SIDESTEP_BEHAVIOR_THROW = 8,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SidestepBehavior SidestepBehavior;
#else
typedef uint32_t SidestepBehavior;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How an agent's planning ended.
enum SidestepOutcome
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // There is no advice.
  SIDESTEP_OUTCOME_NONE = 0,
  // The route is forecast to do no harm.
  SIDESTEP_OUTCOME_SAFE = 1,
  // No harmless route was found.
  SIDESTEP_OUTCOME_LEAST_HARM = 2,
  // The goal cannot be reached, or only by being hurt.
  SIDESTEP_OUTCOME_NO_ROUTE = 3,
  // The agent or its goal is not on the grid or near it.
  SIDESTEP_OUTCOME_OFF_GRID = 4,
  // The budget ran out first. The advice is the best so far, and a better one follows.
  SIDESTEP_OUTCOME_DEFERRED = 5,
  // The route does no harm if the forecasts are exact, but one may well be far enough off.
  SIDESTEP_OUTCOME_UNCERTAIN = 6,
  // The body has not been getting on, or an obstacle leaves it no way to its goal.
  SIDESTEP_OUTCOME_BLOCKED = 7,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SidestepOutcome SidestepOutcome;
#else
typedef uint32_t SidestepOutcome;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The answer to sidestep_follow.
enum SidestepPathAnswer
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // The agent follows no path of the game's.
  SIDESTEP_PATH_ANSWER_NONE = 0,
  // Carry on along the path.
  SIDESTEP_PATH_ANSWER_GO = 1,
  // Stop here.
  SIDESTEP_PATH_ANSWER_WAIT = 2,
  // Move at the advised velocity, which leaves the path or hurries along it.
  SIDESTEP_PATH_ANSWER_DETOUR = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SidestepPathAnswer SidestepPathAnswer;
#else
typedef uint32_t SidestepPathAnswer;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What happened to an agent.
enum SidestepEventKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // It noticed a threat, and acts after its reaction time.
  SIDESTEP_EVENT_KIND_THREAT_NOTICED = 0,
  // It warned its team of a threat.
  SIDESTEP_EVENT_KIND_SHOUTED = 1,
  // It began to avoid a threat of any kind.
  SIDESTEP_EVENT_KIND_DODGE_BEGUN = 2,
  // It stopped avoiding threats.
  SIDESTEP_EVENT_KIND_DODGE_ENDED = 3,
  // It found no way to stay unhurt.
  SIDESTEP_EVENT_KIND_TRAPPED = 4,
  // It came within reach of the player that it chases.
  SIDESTEP_EVENT_KIND_PLAYER_REACHED = 5,
  // It dropped its chase.
  SIDESTEP_EVENT_KIND_GAVE_UP = 6,
  // It got to the end of sidestep_go_to or sidestep_follow.
  SIDESTEP_EVENT_KIND_ARRIVED = 7,
  // Something is in its way, and it found no way round. It keeps its order, and tries again.
  SIDESTEP_EVENT_KIND_BLOCKED = 8,
  // It got to the position that it was ordered to take.
  SIDESTEP_EVENT_KIND_POSITION_TAKEN = 9,
  // Its position no longer does, and it looks for another.
  SIDESTEP_EVENT_KIND_POSITION_LOST = 10,
  // No place passes the query of its order.
  SIDESTEP_EVENT_KIND_NO_POSITION = 11,
  // A position query has been answered.
  SIDESTEP_EVENT_KIND_POSITIONS_FOUND = 12,
  // It has a throw at a player, and the fuse burns.
  SIDESTEP_EVENT_KIND_THROW_BEGUN = 13,
  // The grenade leaves its hand.
  SIDESTEP_EVENT_KIND_THREW = 14,
  // It has no throw. It keeps the order, and tries again.
  SIDESTEP_EVENT_KIND_NO_THROW = 15,
  // It has lost the player that it chases, and begins to search.
  SIDESTEP_EVENT_KIND_PLAYER_LOST = 16,
  // It or its team has sensed them again.
  SIDESTEP_EVENT_KIND_PLAYER_FOUND = 17,
  // It holds an exit while a teammate searches behind it.
  SIDESTEP_EVENT_KIND_GUARDS_EXIT = 18,
  // It goes to lie in wait for a player.
  SIDESTEP_EVENT_KIND_AMBUSH_SET = 19,
  // It comes out.
  SIDESTEP_EVENT_KIND_AMBUSH_SPRUNG = 20,
  // It gives the ambush up.
  SIDESTEP_EVENT_KIND_AMBUSH_DROPPED = 21,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SidestepEventKind SidestepEventKind;
#else
typedef uint32_t SidestepEventKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What to draw.
enum SidestepShapeKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // A line from `position` to `end`.
  SIDESTEP_SHAPE_KIND_SEGMENT = 0,
  // A level circle around `position`, `width` across. A width of 0 marks a point.
  SIDESTEP_SHAPE_KIND_CIRCLE = 1,
  // A level rectangle around `position`, `width` by `length`, whose length points along `yaw`.
  SIDESTEP_SHAPE_KIND_RECTANGLE = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SidestepShapeKind SidestepShapeKind;
#else
typedef uint32_t SidestepShapeKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a shape stands for.
enum SidestepMeaning
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // A square of floor that a threat is forecast to reach.
  SIDESTEP_MEANING_DANGER = 0,
  // A projectile's forecast flight.
  SIDESTEP_MEANING_ARC = 1,
  // A forecast bounce.
  SIDESTEP_MEANING_BOUNCE = 2,
  // The reach of a forecast blast.
  SIDESTEP_MEANING_BLAST = 3,
  // How far off a forecast may be.
  SIDESTEP_MEANING_SPREAD = 4,
  // A vehicle's forecast path, or a pose along it.
  SIDESTEP_MEANING_SWEEP = 5,
  // Where a player is expected to run.
  SIDESTEP_MEANING_PLAYER_FORECAST = 6,
  // An agent's route.
  SIDESTEP_MEANING_ROUTE = 7,
  // A place where an agent waits.
  SIDESTEP_MEANING_WAIT = 8,
  // The place that an agent flees to.
  SIDESTEP_MEANING_REFUGE = 9,
  // The place that an agent is ordered to.
  SIDESTEP_MEANING_DESTINATION = 10,
  // The place where a hunter expects to meet its player.
  SIDESTEP_MEANING_MEETING = 11,
  // A standing vehicle, which agents walk round and shelter behind.
  SIDESTEP_MEANING_OBSTACLE = 12,
  // What an agent guesses that it has run into.
  SIDESTEP_MEANING_BLOCKAGE = 13,
  // The cone of a line of fire while it fires.
  SIDESTEP_MEANING_FIRE = 14,
  // The same while it does not, or that of a line of sight.
  SIDESTEP_MEANING_AIM = 15,
  // The position that an agent takes or holds.
  SIDESTEP_MEANING_POSITION = 16,
  // A point that it hides from there.
  SIDESTEP_MEANING_ENEMY = 17,
  // A point that it keeps in sight from there.
  SIDESTEP_MEANING_TARGET = 18,
  // A square of floor that passes an agent's position query, or may hold a lost player. A better one is larger.
  SIDESTEP_MEANING_SCORE = 19,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SidestepMeaning SidestepMeaning;
#else
typedef uint32_t SidestepMeaning;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// A game's axes, unit, forward direction and winding.
enum SidestepCoordinates
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Meters, right-handed, Y up, facing +Z, counterclockwise.
  SIDESTEP_COORDINATES_Y_UP = 0,
  // Meters, right-handed, Z up, facing +X, counterclockwise.
  SIDESTEP_COORDINATES_Z_UP = 1,
  // Meters, right-handed, Y up, facing -Z, counterclockwise.
  SIDESTEP_COORDINATES_BEVY = 2,
  // Meters, right-handed, Y up, facing -Z, clockwise.
  SIDESTEP_COORDINATES_GODOT = 3,
  // Meters, left-handed, Y up, facing +Z, clockwise.
  SIDESTEP_COORDINATES_UNITY = 4,
  // Centimeters, left-handed, Z up, facing +X, counterclockwise.
  SIDESTEP_COORDINATES_UNREAL = 5,
  // 2D with +Y up the screen, facing +X. Z is height above the floor.
  SIDESTEP_COORDINATES_XY = 6,
  // 2D with +Y down the screen, facing +X. Z is height above the floor.
  SIDESTEP_COORDINATES_XY_DOWN = 7,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SidestepCoordinates SidestepCoordinates;
#else
typedef uint32_t SidestepCoordinates;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The order of a triangle's corners on the screen, seen from outside.
enum SidestepWinding
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // That of the coordinates.
  SIDESTEP_WINDING_USUAL = 0,
  SIDESTEP_WINDING_CLOCKWISE = 1,
  SIDESTEP_WINDING_COUNTERCLOCKWISE = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SidestepWinding SidestepWinding;
#else
typedef uint32_t SidestepWinding;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Flags for the fields of a SidestepMotion that are filled in.
enum SidestepGiven
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  SIDESTEP_GIVEN_VELOCITY = 1,
  SIDESTEP_GIVEN_ROTATION = 2,
  SIDESTEP_GIVEN_SPIN = 4,
  SIDESTEP_GIVEN_FUSE = 8,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SidestepGiven SidestepGiven;
#else
typedef uint32_t SidestepGiven;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The outline of a SidestepArea.
enum SidestepAreaShape
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Around the position, with `length` as its radius.
  SIDESTEP_AREA_SHAPE_CIRCLE = 0,
  // Around the position, `width` by `length`.
  SIDESTEP_AREA_SHAPE_BOX = 1,
  // Opens ahead of the position by `angle`, and reaches `length`.
  SIDESTEP_AREA_SHAPE_CONE = 2,
  // Runs ahead from the position, `width` by `length`.
  SIDESTEP_AREA_SHAPE_LINE = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SidestepAreaShape SidestepAreaShape;
#else
typedef uint32_t SidestepAreaShape;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What fills one square of a tile map.
enum SidestepTile
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Ground at height 0.
  SIDESTEP_TILE_FLOOR = 0,
  // A block 3 m high.
  SIDESTEP_TILE_WALL = 1,
  // No ground.
  SIDESTEP_TILE_PIT = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SidestepTile SidestepTile;
#else
typedef uint32_t SidestepTile;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// A level with its agents, players and threats. A pointer to one is only a name: it is refused
// once the world is freed.
typedef struct SidestepWorld SidestepWorld;

// Names something in the world that gave it. An id is never 0, and is refused once it is removed.
typedef uint64_t SidestepId;

// A position, a velocity or a direction.
typedef struct {
  float x;
  float y;
  float z;
} SidestepVec3;

// How an agent should move on this frame. With no advice, all but `size` is 0.
typedef struct {
  // The struct's sizeof.
  uint32_t size;
  // What to animate.
  SidestepAction action;
  // Why it moves.
  SidestepBehavior behavior;
  // How its planning ended.
  SidestepOutcome outcome;
  // The answer to sidestep_follow.
  SidestepPathAnswer path;
  // Changes whenever a new action begins, even one of the same kind.
  uint32_t action_id;
  // The threat that it avoids, or 0.
  SidestepId threat;
  // The velocity to accelerate toward.
  SidestepVec3 velocity;
  // Where its route ends.
  SidestepVec3 destination;
  // Where to face, as a unit vector.
  SidestepVec3 facing;
  // Where to face, as a yaw.
  float yaw;
  // Seconds until it sets off; 0 unless it waits.
  float leave_in;
  // From 0, at ease, to 1, when the threat is about to strike.
  float urgency;
  // Seconds since the action began.
  float action_age;
  // For SIDESTEP_ACTION_MOVE, the move's place in the profile's list.
  uint32_t move_index;
} SidestepAdvice;

// Something that happened in the last update, for animation and voice lines.
typedef struct {
  // The struct's sizeof.
  uint32_t size;
  // What happened.
  SidestepEventKind kind;
  // To whom.
  SidestepId agent;
  // The threat or the player, or 0.
  SidestepId about;
} SidestepEvent;

// What the last update did. Work is in the budget's units.
typedef struct {
  // The struct's sizeof.
  uint32_t size;
  // All the work that the budget limits.
  uint32_t work;
  // Threats that were forecast.
  uint32_t forecasts;
  // Threats that were stamped on the danger map.
  uint32_t stamps;
  // Turns in which an agent made a route or a plan, or aimed at a player.
  uint32_t plans;
  // Threats that wait for a new forecast.
  uint32_t deferred_threats;
  // Agents that wait to plan.
  uint32_t deferred_agents;
  // Seconds for which the longest of those has waited.
  float longest_wait;
} SidestepStats;

// How a world is set up. A field that is 0 takes its default.
typedef struct {
  // The struct's sizeof.
  uint32_t size;
  // A SidestepCoordinates. The next three fields adjust it.
  uint32_t coordinates;
  // The length of the game's unit, such as 1/32 for 32 pixels to the meter.
  float meters_per_unit;
  // The level axis that a body faces along until it is rotated.
  SidestepVec3 forward;
  // A SidestepWinding.
  uint32_t winding;
  // The width of the grid's cells: 0.25 m, or 0.5 m for tiles.
  float cell_size;
  // The headroom that agents need: 1.8 m.
  float height;
  // The highest step that agents take: 0.4 m.
  float step;
  // The steepest floor: 45 degrees, in radians.
  float slope;
  // The radius of the smallest agent: 0.2 m.
  float radius;
  // Decides every random draw.
  uint64_t seed;
} SidestepSettings;

// A threat that reaches a body, or comes within the room that it wants.
typedef struct {
  // The struct's sizeof.
  uint32_t size;
  // Seconds from now.
  float time;
  // The threat, or 0 if there is no danger.
  SidestepId threat;
  // Where the body's feet are then.
  SidestepVec3 position;
  // The damage if the forecast is exact: 0 for a near miss.
  float damage;
} SidestepDanger;

// A rotation, as a unit quaternion.
typedef struct {
  float x;
  float y;
  float z;
  float w;
} SidestepQuat;

// Where a thing is and how it moves. What is not given is estimated over a few frames.
typedef struct {
  // The struct's sizeof.
  uint32_t size;
  // SidestepGiven flags. The position is always given.
  uint32_t given;
  // The feet of an agent or player, a projectile's center, or the middle of a vehicle's footprint.
  SidestepVec3 position;
  // In units a second.
  SidestepVec3 velocity;
  // Turns the game's forward axis to where the body faces.
  SidestepQuat rotation;
  // Angular velocity in world space, in radians a second.
  SidestepVec3 spin;
  // Seconds left on a projectile's fuse.
  float fuse;
  // How many seconds before the next update's moment all this was so; usually 0.
  float age;
} SidestepMotion;

// How a projectile's flight ends.
typedef struct {
  // The struct's sizeof.
  uint32_t size;
  // 1 if it goes off. If 0, so are the next three fields.
  uint32_t explodes;
  // Where it goes off.
  SidestepVec3 position;
  // Seconds until then.
  float time;
  // The distance from `position` that holds the truth 90 % of the time.
  float spread;
  // How often it bounces.
  uint32_t bounces;
} SidestepArc;

// A hunter, and the target that it wants to cut off.
typedef struct {
  // The struct's sizeof.
  uint32_t size;
  // The hunter's feet.
  SidestepVec3 hunter;
  // The hunter's radius.
  float radius;
  // The hunter's top speed.
  float speed;
  // The target's feet.
  SidestepVec3 target;
  // The target's velocity.
  SidestepVec3 target_velocity;
} SidestepPursuit;

// Where and when a hunter expects to meet its target.
typedef struct {
  // The struct's sizeof.
  uint32_t size;
  // 1 if the hunter has a way there. If 0, so are the other fields.
  uint32_t found;
  // 1 if the hunter is there first. If 0, this is where it comes closest.
  uint32_t in_time;
  // The place.
  SidestepVec3 position;
  // Seconds until the target is there.
  float time;
} SidestepIntercept;

// Something that the library believes or intends.
typedef struct {
  // The struct's sizeof.
  uint32_t size;
  // What to draw.
  SidestepShapeKind kind;
  // The agent, player or threat that it belongs to.
  SidestepId thing;
  // What it stands for.
  SidestepMeaning meaning;
  // Its center, or a segment's start.
  SidestepVec3 position;
  // A segment's end.
  SidestepVec3 end;
  // Its size across `yaw`.
  float width;
  // Its size along `yaw`.
  float length;
  // Where a rectangle points.
  float yaw;
  // Seconds until a danger begins; 0 or less if it has begun.
  float from;
  // Seconds until a danger ends.
  float until;
  // The damage of a danger.
  float damage;
  // Always 0.
  uint32_t reserved;
} SidestepShape;

// A shape on the ground that hurts: fire, gas or a telegraphed attack.
typedef struct {
  // The struct's sizeof.
  uint32_t size;
  // A SidestepAreaShape.
  uint32_t shape;
  // On the ground.
  SidestepVec3 position;
  // Where it points.
  float yaw;
  // Along where it points.
  float length;
  // Across where it points.
  float width;
  // A cone's whole opening.
  float angle;
  // How far up it reaches; 0 means 2 m.
  float height;
  // Seconds until it hurts.
  float delay;
  // Seconds that it lasts; 0 for one strike.
  float duration;
  // Dealt once by a strike, or else each second.
  float damage;
  // Not 0 if walls do not stop it.
  uint32_t through_walls;
} SidestepArea;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Reads the advice for a batch of agents. A bad entry gets no advice.
SidestepStatus sidestep_advice(SidestepWorld *world,
                               const SidestepId *agents,
                               size_t count,
                               SidestepAdvice *advice);

// Lists what happened in the last update.
SidestepStatus sidestep_events(SidestepWorld *world,
                               SidestepEvent *events,
                               size_t capacity,
                               size_t *count);

// Says in a sentence why an agent did or did not react to a threat. It lists the bytes of the text
// with its final zero, and ends a text that is cut short with one too.
SidestepStatus sidestep_explain(SidestepWorld *world,
                                SidestepId agent,
                                SidestepId threat,
                                char *text,
                                size_t capacity,
                                size_t *count);

// Sets the work that each update may spend on forecasting, stamping and planning, in units of about
// 1,000 instructions. The most urgent goes first, and the rest waits for a later update.
SidestepStatus sidestep_set_budget(SidestepWorld *world, uint32_t units);

// Reads what the last update did, and what it had to put off.
SidestepStatus sidestep_stats(SidestepWorld *world, SidestepStats *stats);

// Bakes a world from a mesh, with three indices to a triangle. `settings` may be NULL.
SidestepStatus sidestep_world_from_triangles(const SidestepSettings *settings,
                                             const SidestepVec3 *vertices,
                                             size_t vertex_count,
                                             const uint32_t *indices,
                                             size_t index_count,
                                             SidestepWorld **world);

// Bakes a world from SidestepTile values, row after row. The first has a corner at the origin.
// Columns run along +X, and rows along the other level axis. `settings` may be NULL.
SidestepStatus sidestep_world_from_tiles(const SidestepSettings *settings,
                                         const uint8_t *tiles,
                                         size_t tile_count,
                                         size_t columns,
                                         float tile_size,
                                         SidestepWorld **world);

// Makes a world from what `sidestep bake` or sidestep_world_to_baked wrote. The file brings its own
// grid, whatever `settings` says of it. `settings` may be NULL.
SidestepStatus sidestep_world_from_baked(const SidestepSettings *settings,
                                         const uint8_t *bytes,
                                         size_t byte_count,
                                         SidestepWorld **world);

// Lists the bytes of a baked file that holds the world's level, grid and obstacles.
SidestepStatus sidestep_world_to_baked(SidestepWorld *world,
                                       uint8_t *bytes,
                                       size_t capacity,
                                       size_t *count);

// Adds a closed door, or a wall that can break. The grid within 3 m is baked again in this call.
SidestepStatus sidestep_add_obstacle(SidestepWorld *world,
                                     const SidestepVec3 *vertices,
                                     size_t vertex_count,
                                     const uint32_t *indices,
                                     size_t index_count,
                                     SidestepId *obstacle);

// Removes an obstacle. The grid within 3 m is baked again in this call.
SidestepStatus sidestep_remove_obstacle(SidestepWorld *world, SidestepId obstacle);

// Loads a profile from the RON `text` of the file `name`, or a shipped one if `text` is NULL.
// Its `extends` may name a shipped profile or a file that was loaded before; the disk is not read.
//
// Loading a name again keeps its id, and changes every agent that has it or a profile that extends
// it. After a fault the last good ones stay in force.
SidestepStatus sidestep_load_profile(SidestepWorld *world,
                                     const char *name,
                                     const char *text,
                                     SidestepId *id);

// Loads a kind of projectile or vehicle from the RON `text` of the file `name`, or "frag" or "truck"
// if `text` is NULL. Loading a name again keeps its id, and changes the threats added from then on.
SidestepStatus sidestep_load_threat_kind(SidestepWorld *world,
                                         const char *name,
                                         const char *text,
                                         SidestepId *id);

// Stops learning physics and spreads if `learning` is 0, or else resumes. What has been learned
// stays in use.
SidestepStatus sidestep_set_learning(SidestepWorld *world, uint32_t learning);

// Lists the text of a threat kind's file, with what has been learned of a live threat's kind. It
// ends in a zero, which is counted.
SidestepStatus sidestep_learned_kind(SidestepWorld *world,
                                     SidestepId threat,
                                     char *text,
                                     size_t capacity,
                                     size_t *count);

// Orders an agent to a place, by a route of the library's. Repeating it changes nothing.
SidestepStatus sidestep_go_to(SidestepWorld *world, SidestepId agent, const SidestepVec3 *place);

// Has the game's own path watched while the agent walks it. SidestepAdvice's `path` then answers
// go, wait or detour. Call it only when the path changes.
SidestepStatus sidestep_follow(SidestepWorld *world,
                               SidestepId agent,
                               const SidestepVec3 *path,
                               size_t count,
                               float speed);

// Orders an agent to cut a player off. Agents that chase one player share out its routes.
SidestepStatus sidestep_chase(SidestepWorld *world, SidestepId agent, SidestepId player);

// Takes back an agent's order.
SidestepStatus sidestep_cancel_order(SidestepWorld *world, SidestepId agent);

// Turns down an agent's advice: it ignores the threat that it was about, or drops its order.
SidestepStatus sidestep_decline(SidestepWorld *world, SidestepId agent);

// Caps an agent's speed. Infinity lifts the cap.
SidestepStatus sidestep_limit_speed(SidestepWorld *world, SidestepId agent, float limit);

// Gives an agent no advice for a while, as when it is stunned. 0 frees it.
SidestepStatus sidestep_set_busy(SidestepWorld *world, SidestepId agent, float seconds);

// Gives an agent another profile.
SidestepStatus sidestep_set_profile(SidestepWorld *world, SidestepId agent, SidestepId profile);

// Sets a number, such as health, that the agent's profile can read as `Fact("name")`.
SidestepStatus sidestep_set_fact(SidestepWorld *world,
                                 SidestepId agent,
                                 const char *name,
                                 float value);

// Says that an agent knows of a threat, or if `noticed` is 0 that it no longer does. This is how
// an agent with `perception: Game` learns of threats.
SidestepStatus sidestep_set_noticed(SidestepWorld *world,
                                    SidestepId agent,
                                    SidestepId threat,
                                    uint32_t noticed);

// Says whether an agent with `perception: Game` sees the player that it chases.
SidestepStatus sidestep_set_player_seen(SidestepWorld *world, SidestepId agent, uint32_t seen);

// Names the places that a player is likely to head for, such as objectives and exits.
SidestepStatus sidestep_set_player_goals(SidestepWorld *world,
                                         SidestepId player,
                                         const SidestepVec3 *goals,
                                         size_t count);

// Finds the worst danger to a body that stands at each of a batch of places between two times, in
// seconds from now. `until` may be infinite.
//
// With an `agent`, the body and its margins are the agent's, and only threats that it knows count.
// With 0, every threat counts, and the body has `radius`: at most 0.5 m or some profile's.
SidestepStatus sidestep_danger_at(SidestepWorld *world,
                                  SidestepId agent,
                                  float radius,
                                  const SidestepVec3 *places,
                                  size_t count,
                                  float from,
                                  float until,
                                  SidestepDanger *dangers);

// Finds the first danger to a body that sets off now along a path on the floor. `agent` and `radius`
// are as for sidestep_danger_at.
SidestepStatus sidestep_danger_along(SidestepWorld *world,
                                     SidestepId agent,
                                     float radius,
                                     const SidestepVec3 *path,
                                     size_t count,
                                     float speed,
                                     SidestepDanger *danger);

// Forecasts a throw without adding it, and lists points that are close enough to draw as lines.
SidestepStatus sidestep_predict_arc(SidestepWorld *world,
                                    SidestepId kind,
                                    const SidestepMotion *launch,
                                    SidestepArc *arc,
                                    SidestepVec3 *points,
                                    size_t capacity,
                                    size_t *count);

// Plans one interception from the target's present motion, and lists the corners of the hunter's
// route. sidestep_chase guesses better, since it learns from where the target has been.
SidestepStatus sidestep_plan_intercept(SidestepWorld *world,
                                       const SidestepPursuit *pursuit,
                                       SidestepIntercept *intercept,
                                       SidestepVec3 *route,
                                       size_t capacity,
                                       size_t *count);

// Begins a recording for `sidestep view`, of at most `max_bytes` (4 KiB to 1 GiB). A file that is
// full, or is there already, is kept as NAME.previous.EXTENSION.
SidestepStatus sidestep_record_start(SidestepWorld *world, const char *path, size_t max_bytes);

// Records the last update. With no recording begun, this and the next two calls do nothing.
SidestepStatus sidestep_record_frame(SidestepWorld *world);

// Gives an agent, a player or a threat the name that the replay shows.
SidestepStatus sidestep_record_name(SidestepWorld *world, SidestepId thing, const char *name);

// Notes that the game dealt damage to an agent, with what the agent had made of the threat.
SidestepStatus sidestep_record_hurt(SidestepWorld *world,
                                    SidestepId agent,
                                    SidestepId threat,
                                    float damage);

// Ends the recording. So does freeing the world.
SidestepStatus sidestep_record_stop(SidestepWorld *world);

// Lists versioned bytes that hold all that changes while the world runs: agents, players, threats,
// plans and obstacles. The level, the profiles, the threat kinds and the budget are left out.
SidestepStatus sidestep_save(SidestepWorld *world, uint8_t *bytes, size_t capacity, size_t *count);

// Goes on from what sidestep_save wrote, under the ids of that time. The world must have its level
// or a patch of it, and its profiles. After an error it is as it was.
SidestepStatus sidestep_restore(SidestepWorld *world, const uint8_t *bytes, size_t byte_count);

// Like sidestep_restore, for a level that has been rebuilt so much that it seems unrelated.
SidestepStatus sidestep_restore_on_any_level(SidestepWorld *world,
                                             const uint8_t *bytes,
                                             size_t byte_count);

// Frees a world and all that is in it. NULL is allowed, and does nothing.
SidestepStatus sidestep_world_free(SidestepWorld *world);

// Moves the clock on by `dt` seconds, which may be 0, and renews all advice. Whatever was added,
// observed or ordered since the last update describes this moment.
SidestepStatus sidestep_update(SidestepWorld *world, float dt);

// Lists shapes that show the danger, the forecasts and the routes. It takes far longer than an update.
SidestepStatus sidestep_debug_shapes(SidestepWorld *world,
                                     SidestepShape *shapes,
                                     size_t capacity,
                                     size_t *count);

// Why this thread's last failed call failed, or "". It is valid until its next failed call.
const char *sidestep_last_error(void);

// The library's version, such as "0.1.0".
const char *sidestep_version(void);

// Adds a batch of agents. A bad entry gets the id 0. A team hears its members' warnings.
SidestepStatus sidestep_add_agents(SidestepWorld *world,
                                   SidestepId profile,
                                   uint32_t team,
                                   const SidestepMotion *motions,
                                   size_t count,
                                   SidestepId *ids);

// Adds a batch of players, for agents to chase. A bad entry gets the id 0.
SidestepStatus sidestep_add_players(SidestepWorld *world,
                                    const SidestepMotion *motions,
                                    size_t count,
                                    SidestepId *ids);

// Adds a batch of projectiles or vehicles of one kind. A bad entry gets the id 0.
//
// A threat that is not observed follows its forecast. Remove a vehicle when it is gone; other
// threats remove themselves ten seconds after they are over and were last observed.
SidestepStatus sidestep_add_threats(SidestepWorld *world,
                                    SidestepId kind,
                                    uint32_t team,
                                    const SidestepMotion *motions,
                                    size_t count,
                                    SidestepId *ids);

// Adds a batch of areas as threats. A bad entry gets the id 0.
SidestepStatus sidestep_add_areas(SidestepWorld *world,
                                  uint32_t team,
                                  const SidestepArea *areas,
                                  size_t count,
                                  SidestepId *ids);

// Reports how a batch of agents, players and threats move.
SidestepStatus sidestep_observe(SidestepWorld *world,
                                const SidestepId *ids,
                                const SidestepMotion *motions,
                                size_t count);

// Removes a batch of agents, players and threats.
SidestepStatus sidestep_remove(SidestepWorld *world, const SidestepId *ids, size_t count);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* SIDESTEP_H */
