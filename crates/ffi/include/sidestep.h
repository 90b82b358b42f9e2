// Sidestep lets game characters see danger coming. cbindgen writes this file; do not edit it.
//
// Status    Calls return SIDESTEP_STATUS_OK, or else sidestep_last_error() says what went wrong.
// Pointers  A pointer must be valid for its count during the call, and is not kept. It may be NULL
//           only where that count is 0 or its call says so. Text is UTF-8 and ends in a zero.
// Structs   Zero a struct and set its `size` to its sizeof, whether the call reads or fills it. In
//           an array, only the first needs its size. Later versions add fields only at the end.
// Batches   Every good entry takes effect. The status and the error tell of the first bad one.
// Lists     A call fills at most `capacity` entries and sets `*count` to how many there are. If that
//           is more, it returns SIDESTEP_STATUS_MORE. A text is the list of its bytes and its final
//           zero, and ends in one even if it is cut short.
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

// How many snapshots a world keeps.
#define SIDESTEP_SNAPSHOTS 1024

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
  // It avoids a blast, a shot, a line of fire or an area.
  SIDESTEP_BEHAVIOR_DODGE = 1,
  // It avoids a vehicle.
  SIDESTEP_BEHAVIOR_FLEE_VEHICLE = 2,
  // It cuts a player off.
  SIDESTEP_BEHAVIOR_INTERCEPT_PLAYER = 3,
  // It carries out sidestep_go_to or sidestep_follow.
  SIDESTEP_BEHAVIOR_TRAVEL = 4,
  // It goes where sidestep_propose said.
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

// What an agent does about the player that it chases.
enum SidestepRole
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // It chases nobody.
  SIDESTEP_ROLE_NONE = 0,
  // It runs to cut them off.
  SIDESTEP_ROLE_CHASING = 1,
  // It has lost them, and looks where they may be.
  SIDESTEP_ROLE_SEARCHING = 2,
  // It holds the way out of a place that a teammate searches.
  SIDESTEP_ROLE_GUARDING = 3,
  // It goes to a hiding place beside their route, or waits there.
  SIDESTEP_ROLE_AMBUSHING = 4,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SidestepRole SidestepRole;
#else
typedef uint32_t SidestepRole;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What keeps an agent from following its route.
enum SidestepDelay
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Nothing does.
  SIDESTEP_DELAY_NONE = 0,
  // It swerves, slows or backs off for another body.
  SIDESTEP_DELAY_GIVING_WAY = 1,
  // It waits while others come through a place where only one fits.
  SIDESTEP_DELAY_TAKING_TURNS = 2,
  // Other bodies keep it from getting on.
  SIDESTEP_DELAY_HELD_UP = 3,
  // It has run into something, and tries another way.
  SIDESTEP_DELAY_STUCK = 4,
  // It knows of no way past what is in its way.
  SIDESTEP_DELAY_BLOCKED = 5,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SidestepDelay SidestepDelay;
#else
typedef uint32_t SidestepDelay;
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

// Whether there is a throw, or why not.
enum SidestepThrowAnswer
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // None has been planned yet.
  SIDESTEP_THROW_ANSWER_NONE = 0,
  // There is one.
  SIDESTEP_THROW_ANSWER_FOUND = 1,
  // The arm does not throw that far.
  SIDESTEP_THROW_ANSWER_OUT_OF_RANGE = 2,
  // No throw that was tried gets the blast near enough.
  SIDESTEP_THROW_ANSWER_BLOCKED = 3,
  // Those that do would endanger the thrower or a friend.
  SIDESTEP_THROW_ANSWER_FRIENDS = 4,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SidestepThrowAnswer SidestepThrowAnswer;
#else
typedef uint32_t SidestepThrowAnswer;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How a grenade gets there.
enum SidestepThrowStyle
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // On a low arc.
  SIDESTEP_THROW_STYLE_DIRECT = 0,
  // Steeper than 40 degrees.
  SIDESTEP_THROW_STYLE_LOBBED = 1,
  // Off a wall.
  SIDESTEP_THROW_STYLE_BANKED = 2,
  // Downward, and along the ground.
  SIDESTEP_THROW_STYLE_ROLLED = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SidestepThrowStyle SidestepThrowStyle;
#else
typedef uint32_t SidestepThrowStyle;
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
  // A band `width` wide around the position, whose middle is `length` away.
  SIDESTEP_AREA_SHAPE_RING = 4,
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

// What a streamed mesh is for.
enum SidestepPartKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // It is walked on and collided with.
  SIDESTEP_PART_KIND_LEVEL = 0,
  // A tile of the game's own navmesh, which is walked on whatever its slope, and not collided with.
  SIDESTEP_PART_KIND_NAVMESH = 1,
  // It is collided with and not walked on, to go with such tiles.
  SIDESTEP_PART_KIND_COLLISION = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SidestepPartKind SidestepPartKind;
#else
typedef uint32_t SidestepPartKind;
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
  // For SIDESTEP_ACTION_LINK, the link.
  SidestepId link;
  // For SIDESTEP_BEHAVIOR_CUSTOM, the behavior.
  SidestepId custom;
} SidestepAdvice;

// 0 for no. Any other number is yes, and the library writes 1.
typedef uint32_t SidestepBool;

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
  // Along where it points, or the radius of a circle or a ring.
  float length;
  // Across where it points, or a ring's band. A circle and a cone have none.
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
  SidestepBool through_walls;
  // How it moves. If this and the next two are 0, they are estimated from what is observed.
  SidestepVec3 velocity;
  // How fast its yaw rises.
  float turn_rate;
  // How fast its edge moves outward once it hurts.
  float growth;
  // Seconds until it stays as it then is; 0 for never.
  float moves_for;
  // The agent that causes it and does not avoid it, or 0.
  SidestepId owner;
} SidestepArea;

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

// A gun's cone, or that of eyes. Observe it with the muzzle's position and rotation.
typedef struct {
  // The struct's sizeof.
  uint32_t size;
  // Where it comes from.
  SidestepVec3 muzzle;
  // Where it points.
  SidestepVec3 aim;
  // Its whole width seen from above.
  float cone;
  // Its whole width seen from the side. With 0 it is aimed up or down at whoever is there.
  float vertical_cone;
  // How far it reaches over the ground.
  float range;
  // What it deals while it fires.
  float damage_per_second;
  // The seconds of detour that a second in it is worth, damage aside.
  float cost_per_second;
  // Seconds until it opens fire.
  float delay;
  // Seconds that it then lasts; 0 for until it is removed.
  float duration;
  // Seconds that each burst lasts; 0 if it never pauses.
  float burst;
  // Seconds between bursts.
  float pause;
  // Bursts until it reloads; 0 if it never does.
  uint32_t magazine;
  // Seconds that reloading takes.
  float reload;
  // How fast its yaw rises.
  float turn_rate;
  // The whole arc about `aim` at whose ends it turns back; 0 if it turns on.
  float sweep;
  // The agent that fires it and does not avoid it, or 0.
  SidestepId owner;
} SidestepLineOfFire;

// A place where a lost player may be.
typedef struct {
  // The struct's sizeof.
  uint32_t size;
  // On the floor.
  SidestepVec3 place;
  // Its share of the belief.
  float share;
} SidestepBelief;

// A drop, a jump or a ladder.
typedef struct {
  // The struct's sizeof.
  uint32_t size;
  // Where the feet leave the floor.
  SidestepVec3 start;
  // Where they land.
  SidestepVec3 end;
  // Seconds from one end to the other.
  float duration;
  // Not 0 if it may also be taken from `end` to `start`.
  SidestepBool both_ways;
  // The widest body that may take it; 0 means 0.5 m.
  float max_radius;
} SidestepLink;

// The first contact of a sweep.
typedef struct {
  // The struct's sizeof.
  uint32_t size;
  // How much of the sweep was free, from 0 to 1.
  float fraction;
  // The surface's normal, pointing at the ball.
  SidestepVec3 normal;
  // The surface that a threat kind's `materials` name, up to 65,535; 0 is the usual one.
  uint32_t surface;
} SidestepHit;

// Moves a ball's center from `start` to `end` through the game's level, and returns whether it filled
// in `hit`. A `radius` of 0 casts a ray. A ball that starts in contact is stopped only if it moves
// further in. It is asked on the thread of the call that needs it, and cannot call any world.
typedef SidestepBool (*SidestepSweep)(void *user,
                                      const SidestepVec3 *start,
                                      const SidestepVec3 *end,
                                      float radius,
                                      SidestepHit *hit);

// A place that passes a position query.
typedef struct {
  // The struct's sizeof.
  uint32_t size;
  // 1 if there is one. If 0, so are the other fields.
  SidestepBool found;
  // Where the feet are.
  SidestepVec3 place;
  // The product of the query's curves.
  float score;
  // 1 if the body must crouch there to have its cover.
  SidestepBool crouches;
  // Seconds until the body is there.
  float arrival;
} SidestepPosition;

// A corner of a route.
typedef struct {
  // The struct's sizeof.
  uint32_t size;
  // Where the feet are.
  SidestepVec3 position;
  // A body that is here sooner waits until so many seconds have passed.
  float leave;
  // The fastest that it walks toward this corner.
  float speed;
  // The link by which it goes on from here, or 0.
  SidestepId link;
} SidestepWaypoint;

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
  SidestepBool explodes;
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
  SidestepBool found;
  // 1 if the hunter is there first. If 0, this is where it comes closest.
  SidestepBool in_time;
  // The place.
  SidestepVec3 position;
  // Seconds until the target is there.
  float time;
} SidestepIntercept;

// Where a thing is expected at some time.
typedef struct {
  // The struct's sizeof.
  uint32_t size;
  // Seconds from now.
  float time;
  // A player's feet, a projectile's center, or the middle of a vehicle's footprint.
  SidestepVec3 position;
  // The distance from `position` that holds the truth 90 % of the time.
  float spread;
} SidestepForecastPoint;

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

// How to launch a grenade.
typedef struct {
  // The struct's sizeof.
  uint32_t size;
  // Unless one was found, the other fields are 0.
  SidestepThrowAnswer answer;
  // How it gets there.
  SidestepThrowStyle style;
  // Where it leaves the hand.
  SidestepVec3 from;
  // At that moment.
  SidestepVec3 velocity;
  // Seconds for which it is held first, with its fuse burning.
  float cook;
  // Where it is forecast to go off.
  SidestepVec3 blast_at;
  // The damage that is expected, if the target does not dodge.
  float damage;
} SidestepThrow;

// A throw to plan.
typedef struct {
  // The struct's sizeof.
  uint32_t size;
  // Where the grenade is let go.
  SidestepVec3 hand;
  // The fastest throw.
  float max_speed;
  // The target's feet.
  SidestepVec3 target;
  // The target is taken to keep it.
  SidestepVec3 target_velocity;
  // The longest that a timed fuse may burn in the hand.
  float cook;
  // By what angle the arm may be off.
  float aim_error;
  // By what share its speed may be off.
  float speed_error;
  // The least share of the blast's damage that is worth a throw; 0 means 0.2.
  float min_damage;
  // Seconds until a target who dodges sets off.
  float dodge_reaction;
  // How fast they then run; 0 if they do not dodge.
  float dodge_speed;
  // Not 0 to drive the target out into the thrower's sight.
  SidestepBool flush;
} SidestepThrowRequest;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Reads the advice for a batch of agents. A bad entry gets no advice.
SidestepStatus sidestep_advice(SidestepWorld *world,
                               const SidestepId *agents,
                               size_t count,
                               SidestepAdvice *advice);

// Reads the `tag` of the entry `index` of an agent's `moves`.
SidestepStatus sidestep_move_tag(SidestepWorld *world,
                                 SidestepId agent,
                                 uint32_t index,
                                 char *text,
                                 size_t capacity,
                                 size_t *count);

// Adds a batch of areas as threats. A bad entry gets the id 0. `team` may be SIDESTEP_NO_TEAM.
SidestepStatus sidestep_add_areas(SidestepWorld *world,
                                  uint32_t team,
                                  const SidestepArea *areas,
                                  size_t count,
                                  SidestepId *ids);

// Gives a live threat another area, which agents need not notice anew. `team` may be SIDESTEP_NO_TEAM.
SidestepStatus sidestep_replace_area(SidestepWorld *world,
                                     SidestepId threat,
                                     uint32_t team,
                                     const SidestepArea *area);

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

// Makes a world with no ground yet, for a level that is streamed in parts. `settings` may be NULL.
SidestepStatus sidestep_world_empty(const SidestepSettings *settings, SidestepWorld **world);

// Adds a behavior of the game's own, for the profiles that list `name` under `custom`.
SidestepStatus sidestep_add_behavior(SidestepWorld *world, const char *name, SidestepId *custom);

// Says where such a behavior would have an agent go and stay, at a `pace` from 0.05 to 1 of its top
// speed. It competes as the profile says, from the agent's next choice until it is withdrawn.
SidestepStatus sidestep_propose(SidestepWorld *world,
                                SidestepId agent,
                                SidestepId custom,
                                const SidestepVec3 *destination,
                                float pace);

// Takes back what sidestep_propose said.
SidestepStatus sidestep_withdraw(SidestepWorld *world, SidestepId agent, SidestepId custom);

// Reads one of such a behavior's `settings` in an agent's profile.
SidestepStatus sidestep_custom_setting(SidestepWorld *world,
                                       SidestepId agent,
                                       SidestepId custom,
                                       const char *name,
                                       float *value);

// Lists what happened in the last update.
SidestepStatus sidestep_events(SidestepWorld *world,
                               SidestepEvent *events,
                               size_t capacity,
                               size_t *count);

// Loads a profile from the RON `text` of the file `name`, or a shipped one if `text` is NULL.
// Its `extends` may name a shipped profile or a file that was loaded before; the disk is not read.
//
// Loading a name again keeps its id, and changes every agent that has it or a profile that extends
// it. After a fault the last good ones stay in force.
SidestepStatus sidestep_load_profile(SidestepWorld *world,
                                     const char *name,
                                     const char *text,
                                     SidestepId *id);

// Loads a kind of projectile or vehicle from the RON `text` of the file `name`, or a shipped one
// if `text` is NULL. Loading a name again keeps its id, and changes the threats added from then on.
SidestepStatus sidestep_load_threat_kind(SidestepWorld *world,
                                         const char *name,
                                         const char *text,
                                         SidestepId *id);

// Loads a position query from the RON `text` of the file `name`, or "cover", "flank" or "retreat" if
// `text` is NULL. Loading a name again keeps its id, and changes the orders given from then on.
SidestepStatus sidestep_load_position_query(SidestepWorld *world,
                                            const char *name,
                                            const char *text,
                                            SidestepId *id);

// Adds a line of fire as a threat. `team` may be SIDESTEP_NO_TEAM.
SidestepStatus sidestep_add_line_of_fire(SidestepWorld *world,
                                         uint32_t team,
                                         const SidestepLineOfFire *line,
                                         SidestepId *threat);

// Gives a live threat another line, which agents need not notice anew. `team` may be SIDESTEP_NO_TEAM.
SidestepStatus sidestep_replace_line_of_fire(SidestepWorld *world,
                                             SidestepId threat,
                                             uint32_t team,
                                             const SidestepLineOfFire *line);

// Finds the first of a shooter's team who would be hit if it fired along a line for the next `seconds`,
// or 0.
SidestepStatus sidestep_friend_in_line(SidestepWorld *world,
                                       SidestepId shooter,
                                       const SidestepLineOfFire *line,
                                       float seconds,
                                       SidestepId *teammate);

// Reads what an agent does about the player that it chases.
SidestepStatus sidestep_role_of(SidestepWorld *world, SidestepId agent, SidestepRole *role);

// Lists where a team takes a lost player to be, as places a meter apart. It is empty while none of the
// team searches.
SidestepStatus sidestep_whereabouts(SidestepWorld *world,
                                    SidestepId player,
                                    uint32_t team,
                                    SidestepBelief *beliefs,
                                    size_t capacity,
                                    size_t *count);

// Tells a team that a player has given themselves away at a place. Its search starts over from there.
SidestepStatus sidestep_report_noise(SidestepWorld *world,
                                     SidestepId player,
                                     uint32_t team,
                                     const SidestepVec3 *place);

// Tells of a route that a player has taken before. The latest twelve are kept.
SidestepStatus sidestep_add_player_route(SidestepWorld *world,
                                         SidestepId player,
                                         const SidestepVec3 *route,
                                         size_t count);

// Lists the corners of one of those routes, where `index` 0 is the oldest. It is empty past the last.
SidestepStatus sidestep_player_route(SidestepWorld *world,
                                     SidestepId player,
                                     uint32_t index,
                                     SidestepVec3 *route,
                                     size_t capacity,
                                     size_t *count);

// Stops learning physics and spreads if `learning` is 0, or else resumes. What has been learned
// stays in use.
SidestepStatus sidestep_set_learning(SidestepWorld *world, SidestepBool learning);

// Lists the text of a threat kind's file, with what has been learned of a live threat's kind.
SidestepStatus sidestep_learned_kind(SidestepWorld *world,
                                     SidestepId threat,
                                     char *text,
                                     size_t capacity,
                                     size_t *count);

// Adds a link. `tag` may be NULL, or the game's name for the move.
SidestepStatus sidestep_add_link(SidestepWorld *world,
                                 const SidestepLink *link,
                                 const char *tag,
                                 SidestepId *id);

// Removes a link.
SidestepStatus sidestep_remove_link(SidestepWorld *world, SidestepId id);

// Reads a link that was added, or a ledge that the library found.
SidestepStatus sidestep_link(SidestepWorld *world, SidestepId id, SidestepLink *link);

// Reads the tag of a link. That of a ledge is "drop" or "climb".
SidestepStatus sidestep_link_tag(SidestepWorld *world,
                                 SidestepId id,
                                 char *text,
                                 size_t capacity,
                                 size_t *count);

// Makes the floor in the box between two corners count `cost` times its length, from 1 to 32.
SidestepStatus sidestep_add_cost(SidestepWorld *world,
                                 const SidestepVec3 *corner,
                                 const SidestepVec3 *opposite,
                                 float cost,
                                 SidestepId *id);

// Takes back what sidestep_add_cost did.
SidestepStatus sidestep_remove_cost(SidestepWorld *world, SidestepId id);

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
                                    SidestepBool noticed);

// Says whether an agent with `perception: Game` sees the player that it chases.
SidestepStatus sidestep_set_player_seen(SidestepWorld *world, SidestepId agent, SidestepBool seen);

// Names the places that a player is likely to head for, such as objectives and exits.
SidestepStatus sidestep_set_player_goals(SidestepWorld *world,
                                         SidestepId player,
                                         const SidestepVec3 *goals,
                                         size_t count);

// Puts an agent on a team, which hears its warnings and whose threats count as friendly.
SidestepStatus sidestep_set_team(SidestepWorld *world, SidestepId agent, uint32_t team);

// Switches one of an agent's behaviors off, or on again. `behavior` is a SidestepBehavior.
SidestepStatus sidestep_set_enabled(SidestepWorld *world,
                                    SidestepId agent,
                                    uint32_t behavior,
                                    SidestepBool enabled);

// Adds a closed door, or a wall that can break. The grid within 3 m is baked again in this call.
SidestepStatus sidestep_add_obstacle(SidestepWorld *world,
                                     const SidestepVec3 *vertices,
                                     size_t vertex_count,
                                     const uint32_t *indices,
                                     size_t index_count,
                                     SidestepId *obstacle);

// Removes an obstacle. The grid within 3 m is baked again in this call.
SidestepStatus sidestep_remove_obstacle(SidestepWorld *world, SidestepId obstacle);

// Adds an obstacle that is collided with at once, and baked under the budget over the next updates.
SidestepStatus sidestep_queue_obstacle(SidestepWorld *world,
                                       const SidestepVec3 *vertices,
                                       size_t vertex_count,
                                       const uint32_t *indices,
                                       size_t index_count,
                                       SidestepId *obstacle);

// Bakes a mesh for sidestep_add_part. Other calls go on meanwhile, so make this one on another thread.
// `kind` is a SidestepPartKind. `radius` is that of the agents that a navmesh was made for.
SidestepStatus sidestep_bake_part(SidestepWorld *world,
                                  const SidestepVec3 *vertices,
                                  size_t vertex_count,
                                  const uint32_t *indices,
                                  size_t index_count,
                                  uint32_t kind,
                                  float radius,
                                  SidestepId *baked);

// Adds a part that was baked, under a new id. Only where it meets others is baked in this call.
SidestepStatus sidestep_add_part(SidestepWorld *world, SidestepId baked, SidestepId *part);

// Removes a part or an obstacle, or drops a part that was baked and not added. Where an obstacle
// was is baked under the budget.
SidestepStatus sidestep_remove_part(SidestepWorld *world, SidestepId part);

// Says whether routes have yet to catch up with an obstacle.
SidestepStatus sidestep_is_baking(SidestepWorld *world, SidestepBool *baking);

// Bakes all that waits in this call.
SidestepStatus sidestep_finish_baking(SidestepWorld *world);

// Moves the world's origin to the point `by`: what was at p is now at p - by. Every id stays valid.
SidestepStatus sidestep_shift_origin(SidestepWorld *world, const SidestepVec3 *by);

// Makes a world with no ground yet, whose bounces and sight lines the game's physics answers. Add the
// navmesh as parts. `sweep` and `user` are kept until the world is freed. `settings` may be NULL.
SidestepStatus sidestep_world_with_physics(const SidestepSettings *settings,
                                           SidestepSweep sweep,
                                           void *user,
                                           SidestepWorld **world);

// Orders an agent to take and hold the best position of a query, hidden from the eyes of `enemies` and
// in sight of `targets`. Repeat it as those move: the agent keeps its position while that does.
SidestepStatus sidestep_take_position(SidestepWorld *world,
                                      SidestepId agent,
                                      SidestepId query,
                                      const SidestepVec3 *enemies,
                                      size_t enemy_count,
                                      const SidestepVec3 *targets,
                                      size_t target_count);

// Reads the position that an agent goes to or holds.
SidestepStatus sidestep_position_of(SidestepWorld *world,
                                    SidestepId agent,
                                    SidestepPosition *position);

// Asks for an agent's best positions, and leaves its order as it is. The event POSITIONS_FOUND tells
// when sidestep_positions has them.
SidestepStatus sidestep_ask_positions(SidestepWorld *world,
                                      SidestepId agent,
                                      SidestepId query,
                                      const SidestepVec3 *enemies,
                                      size_t enemy_count,
                                      const SidestepVec3 *targets,
                                      size_t target_count);

// Lists the answer to sidestep_ask_positions, the best first.
SidestepStatus sidestep_positions(SidestepWorld *world,
                                  SidestepId agent,
                                  SidestepPosition *positions,
                                  size_t capacity,
                                  size_t *count);

// Lists the timed route to the entry `index` of sidestep_positions.
SidestepStatus sidestep_position_route(SidestepWorld *world,
                                       SidestepId agent,
                                       uint32_t index,
                                       SidestepWaypoint *route,
                                       size_t capacity,
                                       size_t *count);

// Says how the entry `index` of sidestep_positions scores, term by term, in meters.
SidestepStatus sidestep_explain_position(SidestepWorld *world,
                                         SidestepId agent,
                                         uint32_t index,
                                         char *text,
                                         size_t capacity,
                                         size_t *count);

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

// Says in a sentence why an agent did or did not react to a threat.
SidestepStatus sidestep_explain(SidestepWorld *world,
                                SidestepId agent,
                                SidestepId threat,
                                char *text,
                                size_t capacity,
                                size_t *count);

// Reads what keeps an agent from following its route.
SidestepStatus sidestep_delay(SidestepWorld *world, SidestepId agent, SidestepDelay *delay);

// Begins a recording for `sidestep view`, of at most `max_bytes` (4 KiB to 1 GiB). A file that is
// full, or is there already, is kept as NAME.previous.EXTENSION. With a NULL `path` it is kept in
// memory, for sidestep_recording.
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

// Lists the bytes of the last recording in memory, as its file would hold them, or its `previous` file.
SidestepStatus sidestep_recording(SidestepWorld *world,
                                  SidestepBool previous,
                                  uint8_t *bytes,
                                  size_t capacity,
                                  size_t *count);

// Lists the corners of an agent's route that are still ahead.
SidestepStatus sidestep_waypoints(SidestepWorld *world,
                                  SidestepId agent,
                                  SidestepWaypoint *route,
                                  size_t capacity,
                                  size_t *count);

// Finds the cheapest route for a body of some `radius` and `speed`, whatever the danger. The list is
// empty if there is none.
SidestepStatus sidestep_find_route(SidestepWorld *world,
                                   const SidestepVec3 *start,
                                   const SidestepVec3 *goal,
                                   float radius,
                                   float speed,
                                   SidestepWaypoint *route,
                                   size_t capacity,
                                   size_t *count);

// Lists where a player is expected within `seconds`.
SidestepStatus sidestep_player_forecast(SidestepWorld *world,
                                        SidestepId player,
                                        float seconds,
                                        SidestepForecastPoint *points,
                                        size_t capacity,
                                        size_t *count);

// Lists where a projectile or a vehicle is expected within `seconds`, from 0 to 60, or until it goes
// off. The list is empty for any other threat, and until the first forecast.
SidestepStatus sidestep_threat_forecast(SidestepWorld *world,
                                        SidestepId threat,
                                        float seconds,
                                        SidestepForecastPoint *points,
                                        size_t capacity,
                                        size_t *count);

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

// Reads what differs from when the last restored save was written, a line for each. If the text is
// empty, the world goes on bit for bit.
SidestepStatus sidestep_restore_report(SidestepWorld *world,
                                       char *text,
                                       size_t capacity,
                                       size_t *count);

// Keeps this moment in a `slot` below SIDESTEP_SNAPSHOTS, for rollback. It is far cheaper than a save.
SidestepStatus sidestep_snapshot(SidestepWorld *world,
                                 uint32_t slot);

// Goes on, bit for bit, from the moment in a `slot`, which keeps it.
SidestepStatus sidestep_roll_back(SidestepWorld *world, uint32_t slot);

// Frees a world and all that is in it. NULL is allowed, and does nothing.
SidestepStatus sidestep_world_free(SidestepWorld *world);

// Moves the clock on by `dt` seconds, which may be 0, and renews all advice. Whatever was added,
// observed or ordered since the last update describes this moment.
SidestepStatus sidestep_update(SidestepWorld *world, float dt);

// Reads the sum of all updates' `dt`, in seconds.
SidestepStatus sidestep_time(SidestepWorld *world, double *time);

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

// Adds a batch of projectiles or vehicles of one kind. A bad entry gets the id 0. `team` may be
// SIDESTEP_NO_TEAM.
//
// A threat that is not observed follows its forecast. Remove a vehicle when it is gone; other
// threats remove themselves ten seconds after they are over and were last observed.
SidestepStatus sidestep_add_threats(SidestepWorld *world,
                                    SidestepId kind,
                                    uint32_t team,
                                    const SidestepMotion *motions,
                                    size_t count,
                                    SidestepId *ids);

// Adds a projectile or a vehicle that an agent causes. It is of that agent's team, and the agent avoids
// only its blast.
SidestepStatus sidestep_add_owned_threat(SidestepWorld *world,
                                         SidestepId kind,
                                         SidestepId owner,
                                         const SidestepMotion *motion,
                                         SidestepId *threat);

// Adds a vehicle that will drive through the corners of a `path` at `speed` and stop at the last,
// whatever stands in its way. `team` may be SIDESTEP_NO_TEAM.
SidestepStatus sidestep_add_vehicle_on_path(SidestepWorld *world,
                                            SidestepId kind,
                                            uint32_t team,
                                            const SidestepMotion *motion,
                                            const SidestepVec3 *path,
                                            size_t path_count,
                                            float speed,
                                            SidestepId *threat);

// Adds a crate or a barrel that is pushed about. Agents walk round it and shelter behind it, and nothing
// is baked. `position` is the middle of its bottom, and its `length` points along `yaw`. Observe and
// remove it as a threat.
SidestepStatus sidestep_add_prop(SidestepWorld *world,
                                 const SidestepVec3 *position,
                                 float yaw,
                                 float width,
                                 float height,
                                 float length,
                                 SidestepId *prop);

// Gives a live threat the blast, physics and body of a kind. Its motion and its burning fuse stay.
SidestepStatus sidestep_retune(SidestepWorld *world, SidestepId threat, SidestepId kind);

// Lists all agents, then all players, then all threats, as after loading a game.
SidestepStatus sidestep_things(SidestepWorld *world,
                               SidestepId *ids,
                               size_t capacity,
                               size_t *count);

// Reports how a batch of agents, players and threats move.
SidestepStatus sidestep_observe(SidestepWorld *world,
                                const SidestepId *ids,
                                const SidestepMotion *motions,
                                size_t count);

// Removes a batch of agents, players and threats.
SidestepStatus sidestep_remove(SidestepWorld *world, const SidestepId *ids, size_t count);

// Orders an agent to throw one grenade of a kind at a player, as soon as it has a good throw of at most
// `max_speed`. On the event THREW, launch it as sidestep_throw_of says.
SidestepStatus sidestep_throw_at(SidestepWorld *world,
                                 SidestepId agent,
                                 SidestepId player,
                                 SidestepId kind,
                                 float max_speed);

// Reads an agent's latest throw, with its arm's error, or why it has none.
SidestepStatus sidestep_throw_of(SidestepWorld *world, SidestepId agent, SidestepThrow *launch);

// Plans a throw in this call, with no agent. The blast spares the thrower and the feet of `friends`.
SidestepStatus sidestep_plan_throw(SidestepWorld *world,
                                   SidestepId kind,
                                   const SidestepThrowRequest *request,
                                   const SidestepVec3 *friends,
                                   size_t friend_count,
                                   SidestepThrow *launch);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* SIDESTEP_H */
