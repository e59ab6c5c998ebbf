/* Schedules level measurements across frames, and turns their late answers into levels to hold. */
#include "core/common.h"

#include <math.h>
#include <stdlib.h>

enum { NO_OBJECT = -1 };

typedef struct object_state {
    uint32_t texture;
    int64_t next_of_texture;
    uint32_t held_level;
    /* While answers ask for less than is held: the finest of them, and when the first came. */
    bool dropping;
    uint32_t drop_level;
    uint64_t drop_start;
    bool in_flight;
    uint64_t asked_frame, asked_turn;
    double urgency;
} object_state;

typedef struct texture_state {
    uint32_t level_count;
    int64_t first_object;
} texture_state;

struct graze_residency {
    uint32_t object_count, texture_count, budget, drop_delay;
    bool prioritize;
    uint64_t frame, turn;
    object_state *objects;
    texture_state *textures;
};

static graze_status check_desc(const graze_residency_desc *desc) {
    if (!desc || !desc->object_textures || !desc->level_counts)
        return GRAZE_ERROR_NULL;
    if (desc->object_count == 0 || desc->texture_count == 0)
        return GRAZE_ERROR_EMPTY;
    for (uint32_t object = 0; object < desc->object_count; object++)
        if (desc->object_textures[object] >= desc->texture_count)
            return GRAZE_ERROR_OPTION;
    for (uint32_t texture = 0; texture < desc->texture_count; texture++)
        if (desc->level_counts[texture] == 0 || desc->level_counts[texture] > GRAZE_MAX_MIP_LEVELS)
            return GRAZE_ERROR_LEVEL;
    return RESERVED_IS_CLEAR(desc) ? GRAZE_OK : GRAZE_ERROR_OPTION;
}

graze_status graze_residency_create(const graze_residency_desc *desc, graze_residency **residency) {
    if (!residency)
        return GRAZE_ERROR_NULL;
    *residency = NULL;
    RETURN_IF_ERROR(check_desc(desc));
    graze_residency *made = malloc(sizeof *made);
    if (!made)
        return GRAZE_ERROR_MEMORY;
    *made = (graze_residency){.object_count = desc->object_count,
                              .texture_count = desc->texture_count,
                              .budget = desc->budget ? desc->budget : 1,
                              .drop_delay = desc->drop_delay,
                              .prioritize = desc->prioritize,
                              .objects = calloc(desc->object_count, sizeof(object_state)),
                              .textures = calloc(desc->texture_count, sizeof(texture_state))};
    if (!made->objects || !made->textures) {
        graze_residency_destroy(made);
        return GRAZE_ERROR_MEMORY;
    }
    for (uint32_t texture = 0; texture < desc->texture_count; texture++)
        made->textures[texture] = (texture_state){desc->level_counts[texture], NO_OBJECT};
    for (uint32_t object = 0; object < desc->object_count; object++) {
        texture_state *texture = &made->textures[desc->object_textures[object]];
        made->objects[object].texture = desc->object_textures[object];
        made->objects[object].next_of_texture = texture->first_object;
        texture->first_object = object;
    }
    *residency = made;
    return GRAZE_OK;
}

void graze_residency_destroy(graze_residency *residency) {
    if (residency) {
        free(residency->objects);
        free(residency->textures);
    }
    free(residency);
}

graze_status graze_residency_hint(graze_residency *residency, uint32_t object, float urgency) {
    if (!residency)
        return GRAZE_ERROR_NULL;
    if (object >= residency->object_count || !isfinite(urgency) || urgency < 0)
        return GRAZE_ERROR_OPTION;
    if (residency->prioritize)
        residency->objects[object].urgency += urgency;
    return GRAZE_OK;
}

/* Waiting counts too, so no object starves. With no urgency this is round robin. */
static bool goes_before(const object_state *a, const object_state *b) {
    double claim_a = a->urgency - (double)a->asked_frame;
    double claim_b = b->urgency - (double)b->asked_frame;
    if (claim_a != claim_b)
        return claim_a > claim_b;
    return a->asked_turn != b->asked_turn ? a->asked_turn < b->asked_turn : a < b;
}

/* Puts `object` into a binary heap, at `slot` or below. The root is the object that goes last. */
static void sift_down(const object_state *states, uint32_t *heap, size_t count, size_t slot,
                      uint32_t object) {
    for (size_t child; (child = 2 * slot + 1) < count; slot = child) {
        child += child + 1 < count && goes_before(&states[heap[child]], &states[heap[child + 1]]);
        if (!goes_before(&states[object], &states[heap[child]]))
            break;
        heap[slot] = heap[child];
    }
    heap[slot] = object;
}

/* A partial heap sort, in the caller's array. */
static uint32_t choose_objects(const graze_residency *residency, uint32_t *chosen) {
    const object_state *states = residency->objects;
    uint32_t count = 0, object = 0;
    for (; object < residency->object_count && count < residency->budget; object++)
        if (!states[object].in_flight)
            chosen[count++] = object;
    for (uint32_t slot = count / 2; slot-- > 0;)
        sift_down(states, chosen, count, slot, chosen[slot]);
    for (; object < residency->object_count; object++)
        if (!states[object].in_flight && goes_before(&states[object], &states[chosen[0]]))
            sift_down(states, chosen, count, 0, object);
    for (uint32_t left = count; left-- > 1;) {
        uint32_t last = chosen[0];
        sift_down(states, chosen, left, 0, chosen[left]);
        chosen[left] = last;
    }
    return count;
}

uint32_t graze_residency_begin_frame(graze_residency *residency, uint32_t *objects) {
    if (!residency || !objects)
        return 0;
    residency->frame++;
    uint32_t count = choose_objects(residency, objects);
    for (uint32_t i = 0; i < count; i++) {
        object_state *state = &residency->objects[objects[i]];
        state->in_flight = true;
        state->asked_frame = residency->frame;
        state->asked_turn = ++residency->turn;
        state->urgency = 0;
    }
    return count;
}

graze_status graze_residency_report(graze_residency *residency, uint32_t object,
                                    uint32_t first_level) {
    if (!residency)
        return GRAZE_ERROR_NULL;
    if (object >= residency->object_count)
        return GRAZE_ERROR_OPTION;
    object_state *state = &residency->objects[object];
    if (first_level >= residency->textures[state->texture].level_count)
        return GRAZE_ERROR_LEVEL;
    state->in_flight = false;
    if (first_level <= state->held_level) {
        state->held_level = first_level;
        state->dropping = false;
        return GRAZE_OK;
    }
    if (!state->dropping)
        state->drop_start = residency->frame;
    if (!state->dropping || first_level < state->drop_level)
        state->drop_level = first_level;
    /* Only a fresh answer ends the delay: the one that began it is stale by then. */
    state->dropping = residency->frame - state->drop_start < residency->drop_delay;
    if (!state->dropping)
        state->held_level = state->drop_level;
    return GRAZE_OK;
}

uint32_t graze_residency_first_level(const graze_residency *residency, uint32_t texture) {
    if (!residency || texture >= residency->texture_count)
        return 0;
    uint32_t level = residency->textures[texture].level_count - 1;
    for (int64_t object = residency->textures[texture].first_object; object != NO_OBJECT;
         object = residency->objects[object].next_of_texture)
        if (residency->objects[object].held_level < level)
            level = residency->objects[object].held_level;
    return level;
}
