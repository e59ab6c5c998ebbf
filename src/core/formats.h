/* The one table of texel kinds. A kind is a format in a colour space. */
#ifndef GRAZE_CORE_FORMATS_H
#define GRAZE_CORE_FORMATS_H

#include "common.h"

enum { CHANNELS = 4, ALPHA = 3 };

/* Integer routines for RGBA that a kind may use. With none, it takes the general ones, in floats.
 */
enum {
    NO_SHORTCUTS = 0,
    INTEGER_TAPS = 1 << 0, /* probes are summed in integers */
    EXACT_HALVES = 1 << 1, /* REDUCE_HALVES */
    SRGB_HALVES = 1 << 2,  /* REDUCE_SRGB_HALVES */
    EXACT_AREA = 1 << 3    /* REDUCE_AREA */
};

/* A new kind is a row here, and a fetch_<id> and a store_<id> in each of texel/golden.h and
 * texel/kernels.h. Floats have a largest code of 0. The arguments after ROW are passed on to it.
 *
 * ROW(kind, id, format, colour space, channels, bytes a channel, largest code, shortcuts, ...) */
// clang-format off
#define FOR_EACH_TEXEL_KIND(ROW, ...) \
    ROW(LINEAR8,  linear8,  RGBA8,  LINEAR, 4, 1, 255,   INTEGER_TAPS | EXACT_HALVES | EXACT_AREA, __VA_ARGS__) \
    ROW(SRGB8,    srgb8,    RGBA8,  SRGB,   4, 1, 255,   INTEGER_TAPS | SRGB_HALVES,               __VA_ARGS__) \
    ROW(LINEAR16, linear16, RGBA16, LINEAR, 4, 2, 65535, INTEGER_TAPS | EXACT_HALVES | EXACT_AREA, __VA_ARGS__) \
    ROW(SRGB16,   srgb16,   RGBA16, SRGB,   4, 2, 65535, NO_SHORTCUTS,                             __VA_ARGS__)
// clang-format on

#define ROW(kind, ...) kind,
typedef enum texel_kind { FOR_EACH_TEXEL_KIND(ROW, ) NO_TEXEL_KIND } texel_kind;
#undef ROW

#define ROW(kind, id, format, color, channels, channel_bytes, ...)                                 \
    uint8_t id[channels * channel_bytes];
typedef union any_texel {
    FOR_EACH_TEXEL_KIND(ROW, )
} any_texel;
#undef ROW

static const struct {
    graze_format format;
    graze_color color;
    int channels, channel_bytes, bytes, largest_code, shortcuts;
} TEXEL_KINDS[] = {
#define ROW(kind, id, format, color, channels, channel_bytes, largest_code, shortcuts, ...)        \
    {GRAZE_FORMAT_##format,    GRAZE_COLOR_##color, channels, channel_bytes,                       \
     channels * channel_bytes, largest_code,        shortcuts},
    FOR_EACH_TEXEL_KIND(ROW, )
#undef ROW
};

static inline texel_kind kind_of(const graze_texture_desc *desc) {
    texel_kind kind = 0;
    while (kind < NO_TEXEL_KIND &&
           (TEXEL_KINDS[kind].format != desc->format || TEXEL_KINDS[kind].color != desc->color))
        kind++;
    return kind;
}

ALWAYS_INLINE ptrdiff_t texel_bytes(texel_kind kind) {
    return TEXEL_KINDS[kind].bytes;
}

ALWAYS_INLINE int largest_code(texel_kind kind) {
    return TEXEL_KINDS[kind].largest_code;
}

ALWAYS_INLINE bool is_16bit(texel_kind kind) {
    return TEXEL_KINDS[kind].channel_bytes == 2;
}

ALWAYS_INLINE bool has_shortcut(texel_kind kind, int shortcut) {
    return TEXEL_KINDS[kind].shortcuts & shortcut;
}

/* Calls `function(kind, ...)` with a constant kind, so that it is compiled once for each. */
#define SPECIALISE(kind, function, ...)                                                            \
    do {                                                                                           \
        FOR_EACH_TEXEL_KIND(IF_KIND_PASS_IT, kind, function, __VA_ARGS__) __builtin_unreachable(); \
    } while (0)
#define IF_KIND_PASS_IT(constant, id, format, color, channels, channel_bytes, largest_code,        \
                        shortcuts, kind, function, ...)                                            \
    if ((kind) == constant) {                                                                      \
        function(constant, __VA_ARGS__);                                                           \
        break;                                                                                     \
    }

/* Calls the kind's own `verb_<id>(...)`. */
#define CALL_FOR_KIND(kind, verb, ...)                                                             \
    do {                                                                                           \
        FOR_EACH_TEXEL_KIND(IF_KIND_CALL_ITS, kind, verb, __VA_ARGS__) __builtin_unreachable();    \
    } while (0)
#define IF_KIND_CALL_ITS(constant, id, format, color, channels, channel_bytes, largest_code,       \
                         shortcuts, kind, verb, ...)                                               \
    if ((kind) == constant) {                                                                      \
        verb##_##id(__VA_ARGS__);                                                                  \
        break;                                                                                     \
    }

#endif
