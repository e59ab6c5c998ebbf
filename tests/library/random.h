/* A seeded generator, so that a printed seed replays a failure on any platform. */
#ifndef GRAZE_TESTS_RANDOM_H
#define GRAZE_TESTS_RANDOM_H

#include <stddef.h>
#include <stdint.h>

typedef struct rng {
    uint64_t state;
} rng;

static inline uint32_t next_bits(rng *random) {
    random->state = random->state * 6364136223846793005U + 1442695040888963407U;
    uint64_t mixed = (random->state ^ random->state >> 31) * 0x9e3779b97f4a7c15U;
    return (uint32_t)(mixed >> 32);
}

static inline uint32_t below(rng *random, uint32_t limit) {
    return (uint32_t)((uint64_t)next_bits(random) * limit >> 32);
}

static inline float between(rng *random, float low, float high) {
    return low + (high - low) * ((float)(next_bits(random) >> 8) * 0x1p-24f);
}

static inline void fill_random(rng *random, void *bytes, size_t count) {
    for (size_t i = 0; i < count; i++)
        ((uint8_t *)bytes)[i] = (uint8_t)next_bits(random);
}

#endif
