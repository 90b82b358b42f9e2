#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "sidestep.h"

static void must(SidestepStatus status) {
    if (status != SIDESTEP_STATUS_OK) {
        fprintf(stderr, "%s\n", sidestep_last_error());
        exit(1);
    }
}

int main(void) {
    // Six by six tiles of floor, each 400 cm wide.
    SidestepSettings settings = {.size = sizeof settings,
                                 .coordinates = SIDESTEP_COORDINATES_UNREAL};
    uint8_t tiles[36] = {SIDESTEP_TILE_FLOOR};
    SidestepWorld *world;
    must(sidestep_world_from_tiles(&settings, tiles, 36, 6, 400, &world));

    SidestepId profile, frag, guard, grenade;
    must(sidestep_load_profile(world, "reference", NULL, &profile));
    must(sidestep_load_threat_kind(world, "frag", NULL, &frag));
    SidestepMotion body = {.size = sizeof body, .position = {1200, 1200, 0}};
    SidestepMotion landed = {.size = sizeof landed, .position = {1300, 1200, 5}};
    must(sidestep_add_agents(world, profile, 0, &body, 1, &guard));
    must(sidestep_add_threats(world, frag, SIDESTEP_NO_TEAM, &landed, 1, &grenade));

    const float dt = 1.0f / 60;
    for (int frame = 0; frame < 180; frame++) {
        SidestepAdvice advice = {.size = sizeof advice};
        must(sidestep_observe(world, &guard, &body, 1));
        must(sidestep_update(world, dt));
        must(sidestep_advice(world, &guard, 1, &advice));
        body.position.x += advice.velocity.x * dt;
        body.position.y += advice.velocity.y * dt;
    }
    must(sidestep_world_free(world));

    float distance = hypotf(body.position.x - 1300, body.position.y - 1200);
    printf("The guard is %.0f cm from a blast that reaches 500.\n", distance);
    return distance > 530 ? 0 : 1;
}
