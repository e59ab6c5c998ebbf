/* Which kernels an x86 CPU and its operating system can run. */
#ifndef GRAZE_CORE_X86_FEATURES_H
#define GRAZE_CORE_X86_FEATURES_H

#include <stdbool.h>

/* Each takes in those before it. */
typedef enum x86_level {
    X86_UNKNOWN,
    X86_BASELINE,
    X86_SSE4,
    X86_AVX2,       /* with F16C */
    X86_AVX512,     /* F, BW, DQ and VL */
    X86_AVX512_VBMI /* with VNNI */
} x86_level;

/* The CPU is asked once, as that takes microseconds in a virtual machine. */
extern x86_level graze_known_x86_level;
x86_level graze_find_x86_level(void);

static inline bool cpu_runs(x86_level wanted) {
    x86_level level = __atomic_load_n(&graze_known_x86_level, __ATOMIC_RELAXED);
    return (level ? level : graze_find_x86_level()) >= wanted;
}

#endif
