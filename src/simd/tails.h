/* Partial loads and stores, lane by lane: going through memory would stall the next load. */
#ifndef GRAZE_SIMD_TAILS_H
#define GRAZE_SIMD_TAILS_H

/* With 8 lanes, a copy at each use would be a tenth of the kernels' code. */
#if LANES == 4
#define TAIL_FUNCTION ALWAYS_INLINE
#else
#define TAIL_FUNCTION __attribute__((noinline, unused)) static
#endif

/* `count` is below LANES. */
TAIL_FUNCTION vint load_tail(const void *at, int count) {
    vint lanes = {0};
    _Pragma("GCC unroll 16") for (int lane = 0; lane < LANES - 1; lane++) if (lane < count) {
        int32_t word;
        memcpy(&word, (const uint8_t *)at + sizeof word * (size_t)lane, sizeof word);
        lanes[lane] = word;
    }
    return lanes;
}

TAIL_FUNCTION void store_tail(void *at, vint lanes, int count) {
    _Pragma("GCC unroll 16") for (int lane = 0; lane < LANES - 1; lane++) if (lane < count) {
        int32_t word = lanes[lane];
        memcpy((uint8_t *)at + sizeof word * (size_t)lane, &word, sizeof word);
    }
}

#endif
