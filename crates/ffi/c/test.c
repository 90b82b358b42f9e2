// Worlds, things, orders and queries. Its argument is a file to record to.

#include "check.h"

static void move(SidestepMotion *body) {
    body->position.x += body->velocity.x * DT;
    body->position.y += body->velocity.y * DT;
}

// Accelerates at the reference profile's 30 m/s^2.
static void obey(SidestepMotion *body, const SidestepAdvice *advice) {
    float share = fminf(1, 3000 * DT / fmaxf(apart(advice->velocity, body->velocity), 1e-3f));
    body->velocity.x += (advice->velocity.x - body->velocity.x) * share;
    body->velocity.y += (advice->velocity.y - body->velocity.y) * share;
    move(body);
}

typedef struct {
    SidestepWorld *world;
    SidestepId profile, frag, truck;
} Game;

static Game furnish(SidestepWorld *world) {
    Game game = {.world = world};
    OK(sidestep_load_profile(world, "reference", NULL, &game.profile));
    OK(sidestep_load_threat_kind(world, "frag", NULL, &game.frag));
    OK(sidestep_load_threat_kind(world, "truck", NULL, &game.truck));
    return game;
}

// 30 m by 12 m, with a wall across it at x = 20 m whose door is at y = 10 to 12 m.
static Game yard(void) {
    uint8_t tiles[6][15] = {{SIDESTEP_TILE_FLOOR}};
    for (int row = 0; row < 5; row++) {
        tiles[row][10] = SIDESTEP_TILE_WALL;
    }
    SidestepWorld *world;
    OK(sidestep_world_from_tiles(&UNREAL, (uint8_t *)tiles, sizeof tiles, 15, 200, &world));
    return furnish(world);
}

static SidestepId add_agent(Game game, SidestepMotion body) {
    SidestepId agent;
    OK(sidestep_add_agents(game.world, game.profile, 0, &body, 1, &agent));
    return agent;
}

static SidestepId add_threat(Game game, SidestepId kind, SidestepMotion body) {
    SidestepId threat;
    OK(sidestep_add_threats(game.world, kind, SIDESTEP_NO_TEAM, &body, 1, &threat));
    return threat;
}

static SidestepAdvice advice_after(Game game, SidestepId agent, int frames) {
    SidestepAdvice advice = {.size = sizeof advice};
    for (int frame = 0; frame < frames; frame++) {
        OK(sidestep_update(game.world, DT));
    }
    OK(sidestep_advice(game.world, &agent, 1, &advice));
    return advice;
}

static float speed_of(SidestepAdvice advice) {
    return hypotf(advice.velocity.x, advice.velocity.y);
}

static void three_behaviors(const char *recording) {
    SidestepVec3 corners[] = {{0, 0, 0}, {0, 3000, 0}, {5000, 3000, 0}, {5000, 0, 0}};
    uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    SidestepWorld *world;
    OK(sidestep_world_from_triangles(&UNREAL, corners, 4, indices, 6, &world));
    Game game = furnish(world);

    enum { DODGER, WALKER, HUNTER, PLAYER, TRUCK, THINGS };
    SidestepId ids[THINGS];
    SidestepMotion bodies[THINGS] = {at(900, 2100, 0, 0, 0), at(2500, 530, 0, 0, 0),
                                     at(4000, 2000, 0, 0, 0), at(2800, 2700, 0, 500, 0),
                                     at(500, 500, 0, 1000, 0)};
    SidestepMotion landed = at(800, 2000, 5, 0, 0);
    OK(sidestep_add_agents(world, game.profile, 0, bodies, 3, ids));
    OK(sidestep_add_players(world, &bodies[PLAYER], 1, &ids[PLAYER]));
    ids[TRUCK] = add_threat(game, game.truck, bodies[TRUCK]);
    SidestepId grenade = add_threat(game, game.frag, landed);
    OK(sidestep_chase(world, ids[HUNTER], ids[PLAYER]));
    OK(sidestep_record_start(world, recording, 1 << 20));
    OK(sidestep_record_name(world, ids[DODGER], "gate guard"));

    int dodges = 0, catches = 0;
    for (int frame = 0; frame < 180; frame++) {
        SidestepAdvice advice[3] = {{.size = sizeof *advice}};
        SidestepEvent events[16] = {{.size = sizeof *events}};
        size_t count;
        OK(sidestep_observe(world, ids, bodies, THINGS));
        OK(sidestep_update(world, DT));
        OK(sidestep_record_frame(world));
        OK(sidestep_advice(world, ids, 3, advice));
        OK(sidestep_events(world, events, 16, &count));
        for (SidestepEvent *event = events; event < events + count; event++) {
            dodges += event->kind == SIDESTEP_EVENT_KIND_DODGE_BEGUN &&
                      event->agent == ids[DODGER] && event->about == grenade;
            catches +=
                event->kind == SIDESTEP_EVENT_KIND_PLAYER_REACHED && event->about == ids[PLAYER];
        }
        if (frame == 25) {
            CHECK(advice[DODGER].behavior == SIDESTEP_BEHAVIOR_DODGE &&
                  advice[DODGER].threat == grenade);
            CHECK(advice[WALKER].behavior == SIDESTEP_BEHAVIOR_FLEE_VEHICLE);
            CHECK(advice[HUNTER].behavior == SIDESTEP_BEHAVIOR_INTERCEPT_PLAYER);
        }
        for (int agent = 0; agent < 3; agent++) {
            obey(&bodies[agent], &advice[agent]);
        }
        move(&bodies[PLAYER]);
        move(&bodies[TRUCK]);
        // The truck is 450 by 200 cm, and a body's radius is 30 cm.
        SidestepVec3 walker = bodies[WALKER].position, truck = bodies[TRUCK].position;
        CHECK(!near(walker.x, truck.x, 255) || !near(walker.y, truck.y, 130));
    }
    CHECK(apart(bodies[DODGER].position, landed.position) > 530);
    // The player is the faster, so only a hunter that leads can meet them.
    CHECK(dodges == 1 && catches > 0);

    char why[200];
    size_t length;
    OK(sidestep_explain(world, ids[DODGER], grenade, why, sizeof why, &length));
    CHECK(strstr(why, "safe") != NULL && length == strlen(why) + 1);
    char kind[2048];
    OK(sidestep_set_learning(world, 1));
    OK(sidestep_learned_kind(world, grenade, kind, sizeof kind, &length));
    CHECK(strncmp(kind, "ThreatKind(", 11) == 0 && strlen(kind) + 1 == length);
    FAILS(sidestep_learned_kind(world, grenade, kind, 5, &length), MORE, "room for 5");
    CHECK(strcmp(kind, "Thre") == 0);
    FAILS(sidestep_explain(world, ids[DODGER], grenade, why, 5, &length), MORE, "room for 5");
    CHECK(strlen(why) == 4);
    OK(sidestep_record_hurt(world, ids[DODGER], grenade, 1));
    OK(sidestep_record_frame(world));
    OK(sidestep_record_stop(world));
    OK(sidestep_world_free(world));

    static char recorded[1 << 20];
    FILE *file = fopen(recording, "rb");
    CHECK(file != NULL);
    size_t size = fread(recorded, 1, sizeof recorded, file), named = 0;
    fclose(file);
    for (size_t start = 0; start + 10 <= size; start++) {
        named += memcmp(recorded + start, "gate guard", 10) == 0;
    }
    CHECK(named >= 40);
}

static void profiles_reload_with_those_that_extend_them(void) {
    Game game = yard();
    SidestepId reference = game.profile, base, again;
    OK(sidestep_load_profile(game.world, "ai\\base.ron", "(body: (speed: 2))", &base));
    OK(sidestep_load_profile(game.world, "ai/guard.ron", "(extends: \"base\")", &game.profile));
    SidestepId guard = add_agent(game, at(200, 200, 0, 0, 0));
    OK(sidestep_go_to(game.world, guard, &(SidestepVec3){200, 1000, 0}));
    SidestepAdvice advice = advice_after(game, guard, 1);
    CHECK(near(advice.velocity.y, 200, 1) && near(advice.destination.y, 1000, 1));
    CHECK(near(advice.yaw, QUARTER_TURN, 0.01f) && near(advice.facing.y, 1, 0.01f));

    OK(sidestep_load_profile(game.world, "./ai/base.ron", "(body: (speed: 3))", &again));
    CHECK(again == base && near(speed_of(advice_after(game, guard, 1)), 300, 1));
    FAILS(sidestep_load_profile(game.world, "ai/base.ron", "(\nbody: (sped: 1))", &again), FILE,
          "ai/base.ron:2:");
    FAILS(sidestep_load_profile(game.world, "ai/base.ron", "(extends: \"guard\")", &again), FILE,
          "circle");
    CHECK(near(speed_of(advice_after(game, guard, 1)), 300, 1));
    OK(sidestep_set_profile(game.world, guard, reference));
    CHECK(near(speed_of(advice_after(game, guard, 1)), 450, 1));
    OK(sidestep_world_free(game.world));
}

static void the_game_answers_back(void) {
    Game game = yard();
    SidestepWorld *world = game.world;
    OK(sidestep_load_profile(world, "told.ron",
                             "(senses: (perception: Game, reaction: 0), dodge: (choice: (when: "
                             "[Above(Fact(\"health\"), 10)])))",
                             &game.profile));
    SidestepId guard = add_agent(game, at(600, 600, 0, 0, 0));
    SidestepVec3 path[] = {{600, 600, 0}, {1800, 600, 0}};
    OK(sidestep_follow(world, guard, path, 2, 300));
    CHECK(advice_after(game, guard, 1).path == SIDESTEP_PATH_ANSWER_GO);
    OK(sidestep_go_to(world, guard, &path[1]));
    OK(sidestep_limit_speed(world, guard, 100));
    CHECK(near(speed_of(advice_after(game, guard, 1)), 100, 1));
    OK(sidestep_limit_speed(world, guard, INFINITY));
    CHECK(near(speed_of(advice_after(game, guard, 1)), 450, 1));
    OK(sidestep_set_busy(world, guard, 1));
    CHECK(advice_after(game, guard, 1).action == SIDESTEP_ACTION_NONE);
    OK(sidestep_set_busy(world, guard, 0));
    CHECK(advice_after(game, guard, 1).action == SIDESTEP_ACTION_RUN);
    OK(sidestep_cancel_order(world, guard));

    SidestepId grenade = add_threat(game, game.frag, at(500, 600, 5, 0, 0));
    OK(sidestep_set_fact(world, guard, "health", 50));
    CHECK(advice_after(game, guard, 10).action == SIDESTEP_ACTION_NONE);
    OK(sidestep_set_noticed(world, guard, grenade, 1));
    CHECK(advice_after(game, guard, 10).threat == grenade);
    OK(sidestep_decline(world, guard));
    CHECK(advice_after(game, guard, 10).action == SIDESTEP_ACTION_NONE);

    SidestepMotion runner = at(1500, 300, 0, 0, 100);
    SidestepId player;
    OK(sidestep_add_players(world, &runner, 1, &player));
    OK(sidestep_set_player_goals(world, player, path, 2));
    OK(sidestep_chase(world, guard, player));
    OK(sidestep_set_player_seen(world, guard, 1));
    CHECK(advice_after(game, guard, 10).behavior == SIDESTEP_BEHAVIOR_INTERCEPT_PLAYER);
    OK(sidestep_world_free(world));
}

static void doors_close_and_levels_are_baked(void) {
    Game game = yard();
    SidestepVec3 door[] = {{2100, 1000, 0}, {2100, 1200, 0}, {2100, 1200, 300}, {2100, 1000, 300}};
    uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    SidestepId closed;
    OK(sidestep_add_obstacle(game.world, door, 4, indices, 6, &closed));

    size_t size;
    FAILS(sidestep_world_to_baked(game.world, NULL, 0, &size), MORE, "room for 0");
    uint8_t *baked = malloc(size);
    OK(sidestep_world_to_baked(game.world, baked, size, &size));
    OK(sidestep_world_free(game.world));
    SidestepWorld *world;
    FAILS(sidestep_world_from_baked(&UNREAL, baked, size - 1, &world), FILE, "");
    CHECK(world == NULL);
    OK(sidestep_world_from_baked(&UNREAL, baked, size, &world));
    free(baked);

    game = furnish(world);
    SidestepId guard = add_agent(game, at(1500, 200, 0, 0, 0));
    OK(sidestep_go_to(world, guard, &(SidestepVec3){2600, 200, 0}));
    CHECK(advice_after(game, guard, 1).outcome == SIDESTEP_OUTCOME_NO_ROUTE);
    OK(sidestep_remove_obstacle(world, closed));
    SidestepAdvice advice = advice_after(game, guard, 15);
    CHECK(advice.outcome == SIDESTEP_OUTCOME_SAFE && advice.velocity.y > advice.velocity.x);
    /* This body never moves. */
    CHECK(advice_after(game, guard, 45).outcome == SIDESTEP_OUTCOME_BLOCKED);
    FAILS(sidestep_remove_obstacle(world, closed), UNKNOWN, "removed");
    OK(sidestep_world_free(world));
}

static void danger_is_queried_and_drawn(void) {
    Game game = yard();
    SidestepMotion cooked = at(500, 600, 5, 0, 0);
    cooked.given |= SIDESTEP_GIVEN_FUSE;
    cooked.fuse = 1;
    SidestepId grenade = add_threat(game, game.frag, cooked), swipe;
    SidestepArea line = {.size = sizeof line,
                         .shape = SIDESTEP_AREA_SHAPE_LINE,
                         .position = {1500, 500, 0},
                         .yaw = QUARTER_TURN,
                         .length = 400,
                         .width = 100,
                         .delay = 2,
                         .damage = 30};
    OK(sidestep_add_areas(game.world, SIDESTEP_NO_TEAM, &line, 1, &swipe));
    OK(sidestep_update(game.world, 0));

    // Half the blast's radius from the body's side; ahead of the line; behind it.
    SidestepVec3 places[] = {{780, 600, 0}, {1500, 800, 0}, {1500, 200, 0}};
    SidestepDanger dangers[3] = {{.size = sizeof *dangers}};
    OK(sidestep_danger_at(game.world, 0, 30, places, 3, 0, INFINITY, dangers));
    CHECK(dangers[0].threat == grenade && near(dangers[0].time, 1, 0.03f) &&
          near(dangers[0].damage, 50, 2));
    CHECK(dangers[1].threat == swipe && dangers[1].damage == 30 && dangers[2].threat == 0);
    SidestepVec3 away[] = {{780, 600, 0}, {1300, 600, 0}};
    OK(sidestep_danger_along(game.world, 0, 30, away, 2, 100, dangers));
    CHECK(dangers[0].threat == grenade && near(dangers[0].position.x, 880, 5));
    OK(sidestep_danger_along(game.world, 0, 30, away, 2, 400, dangers));
    CHECK(dangers[0].threat == 0);

    size_t count, blasts = 0, squares = 0;
    FAILS(sidestep_debug_shapes(game.world, NULL, 0, &count), MORE, "entries");
    SidestepShape *shapes = malloc(count * sizeof *shapes);
    shapes->size = sizeof *shapes;
    OK(sidestep_debug_shapes(game.world, shapes, count, &count));
    for (SidestepShape *shape = shapes; shape < shapes + count; shape++) {
        blasts += shape->meaning == SIDESTEP_MEANING_BLAST && near(shape->width, 1000, 1) &&
                  apart(shape->position, cooked.position) < 1;
        squares += shape->meaning == SIDESTEP_MEANING_DANGER && shape->thing == swipe &&
                   near(shape->width, 50, 0.1f);
    }
    free(shapes);
    CHECK(blasts == 1 && squares >= 16);
    OK(sidestep_world_free(game.world));
}

static void arcs_and_intercepts_follow_the_textbook(void) {
    Game game = yard();
    SidestepId shell;
    OK(sidestep_load_threat_kind(game.world, "shell.ron",
                                 "(version: 1, projectile: (fuse: Impact, blast: (radius: 2, "
                                 "damage: 9), physics: (integrator: Exact)))",
                                 &shell));
    // Its center falls 490.5 cm, which takes one second.
    SidestepMotion launch = at(200, 300, 495.5f, 600, 400);
    SidestepArc arc = {.size = sizeof arc};
    SidestepVec3 points[256];
    size_t count;
    OK(sidestep_predict_arc(game.world, shell, &launch, &arc, points, 256, &count));
    CHECK(arc.explodes && near(arc.time, 1, 0.01f) &&
          apart(arc.position, (SidestepVec3){800, 700, 5}) < 2);
    CHECK(count > 5 && near(points[0].z, 495.5f, 0.1f) && near(points[count - 1].z, 5, 1));
    FAILS(sidestep_predict_arc(game.world, game.truck, &launch, &arc, points, 256, &count), INVALID,
          "vehicle");

    // A triangle of 300, 400 and 500 cm: they can meet after 5/6 s. The planner tries steps of 0.1
    // s.
    SidestepPursuit pursuit = {.size = sizeof pursuit,
                               .hunter = {400, 200, 0},
                               .radius = 30,
                               .speed = 600,
                               .target = {400, 600, 0},
                               .target_velocity = {360, 0, 0}};
    SidestepIntercept meeting = {.size = sizeof meeting};
    OK(sidestep_plan_intercept(game.world, &pursuit, &meeting, points, 256, &count));
    CHECK(meeting.found && meeting.in_time && meeting.time >= 5.0f / 6 && meeting.time < 1);
    CHECK(apart(meeting.position, (SidestepVec3){400 + 360 * meeting.time, 600, 0}) < 1);
    CHECK(count >= 2 && apart(points[count - 1], meeting.position) < 1);
    OK(sidestep_world_free(game.world));
}

static void a_small_budget_defers_work(void) {
    Game game = yard();
    enum { CROWD = 8 };
    SidestepId agents[CROWD];
    for (int index = 0; index < CROWD; index++) {
        agents[index] = add_agent(game, at(700, 250 + 100 * (float)index, 0, 0, 0));
    }
    add_threat(game, game.frag, at(600, 600, 5, 0, 0));
    OK(sidestep_set_budget(game.world, 1));
    SidestepAdvice advice[CROWD] = {{.size = sizeof *advice}};
    SidestepStats stats = {.size = sizeof stats};
    int deferred = 0;
    for (int frame = 0; frame < 60 && !deferred; frame++) {
        OK(sidestep_update(game.world, DT));
        OK(sidestep_advice(game.world, agents, CROWD, advice));
        for (int index = 0; index < CROWD; index++) {
            deferred += advice[index].outcome == SIDESTEP_OUTCOME_DEFERRED;
        }
    }
    OK(sidestep_stats(game.world, &stats));
    CHECK(deferred > 0 && stats.deferred_agents > 0);

    OK(sidestep_set_budget(game.world, SIDESTEP_UNLIMITED));
    CHECK(advice_after(game, agents[CROWD - 1], 1).outcome == SIDESTEP_OUTCOME_SAFE);
    OK(sidestep_stats(game.world, &stats));
    CHECK(stats.deferred_agents == 0 && stats.plans > 0 && stats.work > 1);
    OK(sidestep_world_free(game.world));
}

static void another_world_goes_on_from_a_save(void) {
    Game game = yard(), other = yard();
    SidestepId guard = add_agent(game, at(700, 600, 0, 0, 0));
    SidestepId grenade = add_threat(game, game.frag, at(600, 600, 5, 0, 0));
    advice_after(game, guard, 20);
    static uint8_t saved[1 << 16];
    size_t size;
    OK(sidestep_save(game.world, saved, sizeof saved, &size));
    FAILS(sidestep_restore(other.world, saved, size - 1), FILE, "");
    OK(sidestep_restore_on_any_level(other.world, saved, size));
    OK(sidestep_restore(other.world, saved, size));
    SidestepAdvice first = advice_after(game, guard, 20), second = advice_after(other, guard, 20);
    CHECK(second.threat == grenade && second.action_id == first.action_id);
    CHECK(speed_of(second) > 0 && apart(first.velocity, second.velocity) == 0);
    OK(sidestep_world_free(game.world));
    OK(sidestep_world_free(other.world));
}

static void bad_calls_are_refused(void) {
    Game game = yard();
    SidestepWorld *world = game.world, *none;
    SidestepMotion bodies[] = {at(200, 200, 0, 0, 0), at(NAN, 0, 0, 0, 0), at(400, 200, 0, 0, 0)};
    SidestepId ids[3];
    FAILS(sidestep_add_agents(world, game.profile, 0, bodies, 3, ids), INVALID,
          "entry 1: `position`");
    CHECK(ids[0] != 0 && ids[1] == 0 && ids[2] != 0);
    FAILS(sidestep_remove(world, ids, 3), UNKNOWN, "entry 1");
    SidestepId heir = add_agent(game, bodies[0]);
    SidestepAdvice advice = {.size = sizeof advice};
    FAILS(sidestep_observe(world, &ids[2], bodies, 1), UNKNOWN, "removed");
    FAILS(sidestep_advice(world, &ids[2], 1, &advice), UNKNOWN, "removed");
    FAILS(sidestep_chase(world, heir, heir), UNKNOWN, "not the id of a player");
    FAILS(sidestep_add_threats(world, game.truck + 1, 0, bodies, 1, ids), UNKNOWN, "threat kind");
    FAILS(sidestep_observe(world, &heir, NULL, 1), INVALID, "`motions` is null");
    FAILS(sidestep_observe(world, &heir, bodies, SIZE_MAX), INVALID, "cannot have");
    FAILS(sidestep_advice(world, &heir, 1, &(SidestepAdvice){0}), INVALID, "sizeof");
    FAILS(sidestep_events(world, NULL, 0, NULL), INVALID, "`count` is null");
    FAILS(sidestep_set_fact(world, heir, "\xff", 1), INVALID, "UTF-8");
    FAILS(sidestep_load_profile(world, "solder", NULL, ids), FILE, "did you mean");
    FAILS(sidestep_update(world, -1), INVALID, "dt");
    FAILS(sidestep_update(NULL, DT), UNKNOWN, "is null");
    bodies[0].given = 64;
    FAILS(sidestep_observe(world, &heir, bodies, 1), INVALID, "unknown flags");
    OK(sidestep_observe(world, NULL, NULL, 0));

    uint8_t tile = 7;
    SidestepVec3 corner = {0};
    uint32_t indices[] = {0, 0, 1};
    SidestepSettings odd = {.size = sizeof odd, .coordinates = 99};
    FAILS(sidestep_world_from_tiles(&odd, &tile, 1, 1, 1, &none), INVALID, "99");
    FAILS(sidestep_world_from_tiles(NULL, &tile, 1, 1, 1, &none), INVALID, "SidestepTile");
    FAILS(sidestep_world_from_tiles(NULL, &(uint8_t){0}, 1, 0, 1, &none), INVALID, "rows of 0");
    FAILS(sidestep_world_from_triangles(NULL, &corner, 1, indices, 2, &none), INVALID,
          "multiple of 3");
    FAILS(sidestep_world_from_triangles(NULL, &corner, 1, indices, 3, &none), INVALID, "vertex 1");
    FAILS(sidestep_world_from_baked(NULL, &tile, 1, NULL), INVALID, "`world` is null");

    OK(sidestep_world_free(world));
    Game next = yard();
    FAILS(sidestep_update(world, DT), UNKNOWN, "freed");
    FAILS(sidestep_world_free(world), UNKNOWN, "freed");
    OK(sidestep_world_free(next.world));
    OK(sidestep_world_free(NULL));
}

int main(int count, char **arguments) {
    CHECK(count == 2);
    three_behaviors(arguments[1]);
    profiles_reload_with_those_that_extend_them();
    the_game_answers_back();
    doors_close_and_levels_are_baked();
    danger_is_queried_and_drawn();
    arcs_and_intercepts_follow_the_textbook();
    a_small_budget_defers_work();
    another_world_goes_on_from_a_save();
    bad_calls_are_refused();
    printf("Sidestep %s passes in C.\n", sidestep_version());
    return 0;
}
