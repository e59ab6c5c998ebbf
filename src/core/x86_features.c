/* __builtin_cpu_supports would need compiler-rt, which clang-cl does not link. */
#include "x86_features.h"

#if defined(__i386__) || (defined(__x86_64__) && !defined(_M_ARM64EC))
#include <cpuid.h>

/* Bits of XCR0: the registers that the operating system saves. */
enum { SAVES_YMM = 0x06, SAVES_ZMM = 0xe6 };

x86_level graze_known_x86_level;

static bool has_all(unsigned bits, unsigned wanted) {
    return (bits & wanted) == wanted;
}

static x86_level ask_cpu(void) {
    unsigned a = 0, b = 0, c = 0, d = 0, saved;
    __get_cpuid(1, &a, &b, &c, &d);
    if (!has_all(c, bit_SSE4_1))
        return X86_BASELINE;
    if (!has_all(c, bit_OSXSAVE | bit_AVX | bit_F16C) || !__get_cpuid_count(7, 0, &a, &b, &c, &d))
        return X86_SSE4;
    __asm__ volatile("xgetbv" : "=a"(saved), "=d"(d) : "c"(0));
    if (!has_all(saved, SAVES_YMM) || !has_all(b, bit_AVX2))
        return X86_SSE4;
    if (!has_all(saved, SAVES_ZMM) ||
        !has_all(b, bit_AVX512F | bit_AVX512BW | bit_AVX512DQ | (unsigned)bit_AVX512VL))
        return X86_AVX2;
    return has_all(c, bit_AVX512VBMI | bit_AVX512VNNI) ? X86_AVX512_VBMI : X86_AVX512;
}

x86_level graze_find_x86_level(void) {
    x86_level level = ask_cpu();
    __atomic_store_n(&graze_known_x86_level, level, __ATOMIC_RELAXED);
    return level;
}
#endif
