// What the tests share. They work as an Unreal game would: centimeters, left-handed, Z up.

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sidestep.h"

#define CHECK(claim) check(claim, #claim, __LINE__)
#define OK(call) CHECK((call) == SIDESTEP_STATUS_OK)
#define FAILS(call, status, words)                                                                 \
    CHECK((call) == SIDESTEP_STATUS_##status && strstr(sidestep_last_error(), words) != NULL)

static const float DT = 1.0f / 60;
static const float QUARTER_TURN = 1.5707964f;
static const SidestepSettings UNREAL = {.size = sizeof UNREAL,
                                        .coordinates = SIDESTEP_COORDINATES_UNREAL};

static inline void check(int holds, const char *claim, int line) {
    if (!holds) {
        fprintf(stderr, "line %d: %s\nlast error: %s\n", line, claim, sidestep_last_error());
        exit(1);
    }
}

static inline int near(float a, float b, float within) { return fabsf(a - b) <= within; }

static inline float apart(SidestepVec3 a, SidestepVec3 b) { return hypotf(a.x - b.x, a.y - b.y); }

static inline SidestepMotion at(float x, float y, float z, float along_x, float along_y) {
    return (SidestepMotion){.size = sizeof(SidestepMotion),
                            .given = SIDESTEP_GIVEN_VELOCITY,
                            .position = {x, y, z},
                            .velocity = {along_x, along_y, 0}};
}
