/* Partial loads and stores, lane by lane: going through memory would stall the next load. */
#ifndef GRAZE_SIMD_TAILS_H
#define GRAZE_SIMD_TAILS_H

/* `count` is below LANES. */
ALWAYS_INLINE vint load_tail(const void *at, int count) {
    vint lanes = {0};
    _Pragma("GCC unroll 16") for (int lane = 0; lane < LANES - 1; lane++) if (lane < count) {
        int32_t word;
        memcpy(&word, (const uint8_t *)at + sizeof word * (size_t)lane, sizeof word);
        lanes[lane] = word;
    }
    return lanes;
}

ALWAYS_INLINE void store_tail(void *at, vint lanes, int count) {
    _Pragma("GCC unroll 16") for (int lane = 0; lane < LANES - 1; lane++) if (lane < count) {
        int32_t word = lanes[lane];
        memcpy((uint8_t *)at + sizeof word * (size_t)lane, &word, sizeof word);
    }
}

#endif
