// Streaming, links, the game's physics, lines of fire, positions, throws, hunts and custom
// behaviors.

#include "check.h"

#define V(x, y, z) (&(SidestepVec3){x, y, z})
#define LENGTH(array) (sizeof(array) / sizeof *(array))

static const uint32_t QUAD[] = {0, 1, 2, 0, 2, 3};

static SidestepId add_floor(SidestepWorld *world, float x, float size, SidestepPartKind kind) {
    SidestepVec3 corners[] = {{x, 0, 0}, {x, size, 0}, {x + size, size, 0}, {x + size, 0, 0}};
    SidestepId baked, part;
    OK(sidestep_bake_part(world, corners, 4, QUAD, 6, kind, 30, &baked));
    OK(sidestep_add_part(world, baked, &part));
    FAILS(sidestep_add_part(world, baked, &baked), UNKNOWN, "yet to be added");
    return part;
}

static SidestepWorld *field(void) {
    uint8_t tiles[10][10] = {{SIDESTEP_TILE_FLOOR}};
    tiles[2][2] = SIDESTEP_TILE_WALL;
    SidestepWorld *world;
    OK(sidestep_world_from_tiles(&UNREAL, (uint8_t *)tiles, sizeof tiles, 10, 400, &world));
    return world;
}

static SidestepId add_agent(SidestepWorld *world, const char *text, float x, float y) {
    SidestepMotion body = at(x, y, 0, 0, 0);
    SidestepId profile, agent;
    OK(sidestep_load_profile(world, "guard.ron", text, &profile));
    OK(sidestep_add_agents(world, profile, 0, &body, 1, &agent));
    return agent;
}

static void wait_for(SidestepWorld *world, SidestepEventKind kind) {
    for (int frame = 0; frame < 300; frame++) {
        SidestepEvent events[16] = {{.size = sizeof *events}};
        size_t count;
        OK(sidestep_update(world, DT));
        OK(sidestep_events(world, events, LENGTH(events), &count));
        while (count-- > 0) {
            if (events[count].kind == kind) {
                return;
            }
        }
    }
    CHECK(!"the event comes");
}

static SidestepDanger danger_at(SidestepWorld *world, float x, float y, float from) {
    SidestepDanger danger = {.size = sizeof danger};
    OK(sidestep_danger_at(world, 0, 0, V(x, y, 0), 1, from, INFINITY, &danger));
    return danger;
}

static size_t corners_to(SidestepWorld *world, float x, SidestepWaypoint route[16]) {
    size_t count;
    route->size = sizeof *route;
    OK(sidestep_find_route(world, V(200, 500, 0), V(x, 500, 0), 30, 500, route, 16, &count));
    return count;
}

static void a_level_is_streamed_and_linked(void) {
    SidestepWorld *world;
    OK(sidestep_world_empty(&UNREAL, &world));
    add_floor(world, 0, 1000, SIDESTEP_PART_KIND_LEVEL);
    SidestepId far = add_floor(world, 1300, 1000, SIDESTEP_PART_KIND_LEVEL), id, mud, door;
    SidestepWaypoint route[16];
    CHECK(corners_to(world, 2000, route) == 0);
    SidestepLink link = {
        .size = sizeof link, .start = {900, 500, 0}, .end = {1400, 500, 0}, .duration = 1};
    OK(sidestep_add_link(world, &link, "jump", &id));
    size_t count = corners_to(world, 2000, route);
    CHECK(count == 4 && route[1].link == id);
    char tag[8];
    OK(sidestep_link_tag(world, id, tag, sizeof tag, &count));
    CHECK(strcmp(tag, "jump") == 0);

    OK(sidestep_add_cost(world, V(400, 400, -50), V(600, 600, 50), 20, &mud));
    CHECK(corners_to(world, 800, route) > 2);
    OK(sidestep_remove_cost(world, mud));
    CHECK(corners_to(world, 800, route) == 2);
    FAILS(sidestep_add_cost(world, V(NAN, 0, 0), V(600, 600, 50), 20, &mud), INVALID, "area");

    SidestepVec3 wall[] = {{500, 0, 0}, {500, 1000, 0}, {500, 1000, 300}, {500, 0, 300}};
    SidestepBool baking;
    OK(sidestep_update(world, DT));
    OK(sidestep_queue_obstacle(world, wall, 4, QUAD, 6, &door));
    OK(sidestep_is_baking(world, &baking));
    OK(sidestep_finish_baking(world));
    CHECK(baking && corners_to(world, 800, route) == 0);

    OK(sidestep_shift_origin(world, V(10000, 0, 0)));
    OK(sidestep_link(world, id, &link));
    CHECK(near(link.end.x, -8600, 0.1f) && near(link.max_radius, 50, 0.1f));
    OK(sidestep_remove_link(world, id));
    OK(sidestep_remove_part(world, far));
    FAILS(sidestep_remove_link(world, far), UNKNOWN, "a link");
    OK(sidestep_world_free(world));
}

// The plane at the height that `user` points at.
static SidestepBool plane(void *user, const SidestepVec3 *start, const SidestepVec3 *end,
                          float radius, SidestepHit *hit) {
    hit->fraction = (start->z - *(float *)user - radius) / (start->z - end->z);
    hit->normal.z = 1;
    return end->z < start->z && hit->fraction <= 1;
}

static void the_games_physics_stops_a_shell(void) {
    float height = 200;
    SidestepWorld *world;
    FAILS(sidestep_world_with_physics(&UNREAL, NULL, NULL, &world), INVALID, "`sweep` is null");
    OK(sidestep_world_with_physics(&UNREAL, plane, &height, &world));
    add_floor(world, 0, 2000, SIDESTEP_PART_KIND_NAVMESH);
    SidestepId kind, shell;
    OK(sidestep_load_threat_kind(world, "shell.ron",
                                 "(version: 1, projectile: (fuse: Impact, blast: (radius: 2, "
                                 "damage: 9), physics: (integrator: Exact)))",
                                 &kind));
    // Its center falls 490.5 cm, which takes one second.
    SidestepMotion launch = at(200, 300, 695.5f, 600, 400);
    OK(sidestep_add_owned_threat(world, kind, add_agent(world, "()", 100, 100), &launch, &shell));
    OK(sidestep_retune(world, shell, kind));
    OK(sidestep_update(world, 0));
    SidestepForecastPoint points[32] = {{.size = sizeof *points}};
    size_t count;
    OK(sidestep_threat_forecast(world, shell, 9, points, LENGTH(points), &count));
    SidestepForecastPoint last = points[count - 1];
    CHECK(near(last.time, 1, 0.01f) && near(last.position.y, 700, 2) &&
          near(last.position.z, 205, 2));
    OK(sidestep_world_free(world));
}

static void guns_areas_and_vehicles_move(void) {
    SidestepWorld *world = field();
    SidestepId shooter = add_agent(world, "()", 2000, 2000), gun, fire, kind, truck, crate, found;
    SidestepId teammate = add_agent(world, "()", 2500, 2000);
    // In Unreal a rising yaw turns +X to +Y.
    SidestepLineOfFire line = {.size = sizeof line,
                               .muzzle = {2000, 2000, 140},
                               .aim = {1, 0, 0},
                               .cone = 0.1f,
                               .range = 1200,
                               .damage_per_second = 9,
                               .turn_rate = QUARTER_TURN / 2,
                               .owner = shooter};
    OK(sidestep_add_line_of_fire(world, SIDESTEP_NO_TEAM, &line, &gun));
    OK(sidestep_update(world, 0));
    CHECK(near(danger_at(world, 2000, 3000, 0).time, 1.93f, 0.15f));
    OK(sidestep_friend_in_line(world, shooter, &line, 1, &found));
    CHECK(found == teammate);
    OK(sidestep_set_team(world, teammate, 1));
    OK(sidestep_friend_in_line(world, shooter, &line, 1, &found));
    CHECK(found == 0);
    line.turn_rate = 0, line.burst = 1, line.pause = 1, line.magazine = 2, line.reload = 3;
    OK(sidestep_replace_line_of_fire(world, gun, SIDESTEP_NO_TEAM, &line));

    SidestepArea area = {
        .size = sizeof area, .position = {500, 3000, 0}, .length = 100, .duration = 9, .damage = 5};
    OK(sidestep_add_areas(world, SIDESTEP_NO_TEAM, &area, 1, &fire));
    area.velocity.y = 200;
    OK(sidestep_replace_area(world, fire, SIDESTEP_NO_TEAM, &area));
    SidestepMotion parked = at(1500, 300, 0, 0, 0);
    OK(sidestep_load_threat_kind(world, "truck", NULL, &kind));
    OK(sidestep_add_vehicle_on_path(world, kind, 0, &parked, V(3500, 300, 0), 1, 500, &truck));
    OK(sidestep_add_prop(world, V(3500, 3500, 0), 0, 100, 100, 100, &crate));
    OK(sidestep_update(world, 0));
    CHECK(near(danger_at(world, 3000, 2000, 3.5f).time, 6, 0.01f));
    CHECK(near(danger_at(world, 500, 3500, 0).time, 2, 0.25f));
    CHECK(danger_at(world, 3000, 300, 0).threat == truck);
    SidestepId all[8];
    size_t count;
    OK(sidestep_things(world, all, LENGTH(all), &count));
    CHECK(count == 6 && all[0] == shooter && all[5] == crate);
    OK(sidestep_world_free(world));
}

static void a_position_is_found_behind_the_wall(void) {
    SidestepWorld *world = field();
    SidestepId agent = add_agent(world, "()", 1300, 500), cover;
    OK(sidestep_load_position_query(world, "cover", NULL, &cover));
    OK(sidestep_ask_positions(world, agent, cover, V(200, 1000, 160), 1, NULL, 0));
    wait_for(world, SIDESTEP_EVENT_KIND_POSITIONS_FOUND);
    SidestepPosition found[4] = {{.size = sizeof *found}}, held = {.size = sizeof held};
    SidestepWaypoint route[16] = {{.size = sizeof *route}};
    char terms[512];
    size_t count;
    OK(sidestep_positions(world, agent, found, LENGTH(found), &count));
    CHECK(count == 3 && fabsf(found->place.y - 1000) < (found->place.x - 200) / 3);
    OK(sidestep_position_route(world, agent, 0, route, LENGTH(route), &count));
    CHECK(apart(route[count - 1].position, found->place) < 1);
    OK(sidestep_explain_position(world, agent, 0, terms, sizeof terms, &count));
    CHECK(strstr(terms, "Cover") != NULL);
    FAILS(sidestep_explain_position(world, agent, 3, terms, sizeof terms, &count), INVALID, "3");

    OK(sidestep_take_position(world, agent, cover, V(200, 1000, 160), 1, NULL, 0));
    wait_for(world, SIDESTEP_EVENT_KIND_BLOCKED);
    SidestepDelay delay;
    OK(sidestep_delay(world, agent, &delay));
    CHECK(delay != SIDESTEP_DELAY_NONE);
    OK(sidestep_set_enabled(world, agent, SIDESTEP_BEHAVIOR_TAKE_POSITION, 0));
    OK(sidestep_cancel_order(world, agent));
    OK(sidestep_position_of(world, agent, &held));
    CHECK(!held.found);
    OK(sidestep_world_free(world));
}

static void a_player_is_thrown_at_and_hunted(void) {
    SidestepWorld *world = field();
    SidestepId agent = add_agent(world, "(extends: \"hunter\")", 500, 3000), frag, player;
    SidestepMotion body = at(2000, 3000, 0, 0, 0);
    OK(sidestep_add_players(world, &body, 1, &player));
    OK(sidestep_load_threat_kind(world, "frag", NULL, &frag));
    SidestepThrowRequest request = {.size = sizeof request,
                                    .hand = {500, 3000, 150},
                                    .max_speed = 1800,
                                    .target = body.position};
    SidestepThrow launch = {.size = sizeof launch};
    OK(sidestep_plan_throw(world, frag, &request, &body.position, 1, &launch));
    CHECK(launch.answer == SIDESTEP_THROW_ANSWER_FRIENDS);
    OK(sidestep_throw_at(world, agent, player, frag, 1800));
    wait_for(world, SIDESTEP_EVENT_KIND_THREW);
    OK(sidestep_throw_of(world, agent, &launch));
    CHECK(launch.answer == SIDESTEP_THROW_ANSWER_FOUND &&
          apart(launch.blast_at, body.position) < 250);

    SidestepVec3 habit[] = {{2000, 3000, 0}, {2000, 500, 0}}, kept[64];
    SidestepForecastPoint points[32] = {{.size = sizeof *points}};
    SidestepRole role;
    size_t count;
    OK(sidestep_add_player_route(world, player, habit, 2));
    OK(sidestep_player_route(world, player, 0, kept, LENGTH(kept), &count));
    CHECK(apart(kept[count - 1], habit[1]) < 1);
    OK(sidestep_player_forecast(world, player, 1, points, LENGTH(points), &count));
    CHECK(apart(points[count - 1].position, body.position) < 1);
    OK(sidestep_chase(world, agent, player));
    OK(sidestep_role_of(world, agent, &role));
    CHECK(role == SIDESTEP_ROLE_CHASING);
    OK(sidestep_report_noise(world, player, 7, V(100, 100, 0)));
    OK(sidestep_whereabouts(world, player, 7, NULL, 0, &count));
    CHECK(count == 0);
    OK(sidestep_world_free(world));
}

static void a_custom_behavior_is_rolled_back(void) {
    SidestepWorld *world = field();
    SidestepId patrol;
    SidestepId agent = add_agent(world,
                                 "(moves: [(tag: \"roll\", direction_deg: 0, distance: 2, "
                                 "duration: 1)], custom: {\"patrol\": (choice: (priority: 1), "
                                 "settings: {\"radius\": 12})})",
                                 2000, 2000);
    float radius;
    double time;
    char text[64];
    size_t count;
    OK(sidestep_move_tag(world, agent, 0, text, sizeof text, &count));
    OK(sidestep_add_behavior(world, "patrol", &patrol));
    OK(sidestep_custom_setting(world, agent, patrol, "radius", &radius));
    CHECK(radius == 12 && strcmp(text, "roll") == 0);
    FAILS(sidestep_propose(world, agent, patrol, V(3000, 2000, 0), 0), INVALID, "pace");
    OK(sidestep_propose(world, agent, patrol, V(3000, 2000, 0), 1));
    OK(sidestep_snapshot(world, 0));
    OK(sidestep_withdraw(world, agent, patrol));
    OK(sidestep_update(world, 1));
    OK(sidestep_roll_back(world, 0));
    OK(sidestep_shift_origin(world, V(1000, 0, 0)));
    OK(sidestep_update(world, 0.25f));
    SidestepWaypoint route[16] = {{.size = sizeof *route}};
    OK(sidestep_waypoints(world, agent, route, LENGTH(route), &count));
    OK(sidestep_time(world, &time));
    CHECK(time == 0.25 && count > 0 && near(route[count - 1].position.x, 2000, 1));
    FAILS(sidestep_snapshot(world, SIDESTEP_SNAPSHOTS), INVALID, "slot");
    OK(sidestep_restore_report(world, text, sizeof text, &count));

    FAILS(sidestep_recording(world, 0, NULL, 0, &count), INVALID, "not recording");
    OK(sidestep_record_start(world, NULL, 1 << 20));
    OK(sidestep_record_frame(world));
    FAILS(sidestep_recording(world, 0, NULL, 0, &count), MORE, "room for 0");
    OK(sidestep_recording(world, 1, NULL, 0, &count));
    OK(sidestep_world_free(world));
}

int main(void) {
    a_level_is_streamed_and_linked();
    the_games_physics_stops_a_shell();
    guns_areas_and_vehicles_move();
    a_position_is_found_behind_the_wall();
    a_player_is_thrown_at_and_hunted();
    a_custom_behavior_is_rolled_back();
    return 0;
}
