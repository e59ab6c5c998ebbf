/* The one table of texel kinds. A kind is a format in a colour space. BGRA8 shares RGBA8's, as no
 * sum cares which colour it adds, and normals are linear. */
#ifndef GRAZE_CORE_FORMATS_H
#define GRAZE_CORE_FORMATS_H

#include "common.h"

enum { CHANNELS = 4, ALPHA = 3 };

/* Routines that a kind may use. With none, it takes the general ones, a channel at a time in
 * floats.
 */
enum {
    NO_SHORTCUTS = 0,
    INTEGER_TAPS = 1 << 0, /* probes are summed in integers */
    LINEAR_BOX = 1 << 1    /* REDUCE_HALVES and REDUCE_AREA */
};

/* Floats have a largest code of 0. The arguments after ROW are passed on to it.
 *
 * ROW(kind, format, colour space, channels, bytes a channel, largest code, shortcuts, ...) */
// clang-format off
#define FOR_EACH_TEXEL_KIND(ROW, ...) \
    ROW(LINEAR8,    RGBA8,   LINEAR, 4, 1, 255,   INTEGER_TAPS | LINEAR_BOX,  __VA_ARGS__) \
    ROW(SRGB8,      RGBA8,   SRGB,   4, 1, 255,   INTEGER_TAPS,              __VA_ARGS__) \
    ROW(LINEAR16,   RGBA16,  LINEAR, 4, 2, 65535, INTEGER_TAPS | LINEAR_BOX,  __VA_ARGS__) \
    ROW(SRGB16,     RGBA16,  SRGB,   4, 2, 65535, NO_SHORTCUTS,               __VA_ARGS__) \
    ROW(LINEAR_R8,  R8,      LINEAR, 1, 1, 255,   INTEGER_TAPS | LINEAR_BOX,  __VA_ARGS__) \
    ROW(LINEAR_RG8, RG8,     LINEAR, 2, 1, 255,   INTEGER_TAPS | LINEAR_BOX,  __VA_ARGS__) \
    ROW(RGBA16F,    RGBA16F, LINEAR, 4, 2, 0,     LINEAR_BOX,                 __VA_ARGS__) \
    ROW(RGBA32F,    RGBA32F, LINEAR, 4, 4, 0,     LINEAR_BOX,                 __VA_ARGS__) \
    ROW(R32F,       R32F,    LINEAR, 1, 4, 0,     LINEAR_BOX,                 __VA_ARGS__) \
    ROW(SRGB_R8,    R8,      SRGB,   1, 1, 255,   INTEGER_TAPS,               __VA_ARGS__) \
    ROW(SRGB_RG8,   RG8,     SRGB,   2, 1, 255,   INTEGER_TAPS,               __VA_ARGS__)
// clang-format on

#define ROW(kind, ...) kind,
typedef enum texel_kind { FOR_EACH_TEXEL_KIND(ROW, ) NO_TEXEL_KIND } texel_kind;
#undef ROW

#define ROW(kind, format, color, channels, channel_bytes, ...)                                     \
    uint8_t as_##kind[channels * channel_bytes];
typedef union any_texel {
    FOR_EACH_TEXEL_KIND(ROW, )
} any_texel;
#undef ROW

static const struct {
    graze_format format;
    graze_color color;
    int channels, channel_bytes, bytes, largest_code, shortcuts;
} TEXEL_KINDS[] = {
#define ROW(kind, format, color, channels, channel_bytes, largest_code, shortcuts, ...)            \
    {GRAZE_FORMAT_##format,    GRAZE_COLOR_##color, channels, channel_bytes,                       \
     channels * channel_bytes, largest_code,        shortcuts},
    FOR_EACH_TEXEL_KIND(ROW, )
#undef ROW
};

static inline bool is_bgra(const graze_texture_desc *desc) {
    return desc->format == GRAZE_FORMAT_BGRA8;
}

static inline texel_kind kind_of(const graze_texture_desc *desc) {
    graze_format format = is_bgra(desc) ? GRAZE_FORMAT_RGBA8 : desc->format;
    graze_color color = desc->color == GRAZE_COLOR_NORMAL ? GRAZE_COLOR_LINEAR : desc->color;
    texel_kind kind = 0;
    while (kind < NO_TEXEL_KIND &&
           (TEXEL_KINDS[kind].format != format || TEXEL_KINDS[kind].color != color))
        kind++;
    return kind;
}

/* Where R, G, B or A lies in a texel, and the other way round. */
ALWAYS_INLINE int stored_channel(bool swaps_red_blue, int channel) {
    return swaps_red_blue && channel % 2 == 0 ? 2 - channel : channel;
}

ALWAYS_INLINE int channel_count(texel_kind kind) {
    return TEXEL_KINDS[kind].channels;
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

ALWAYS_INLINE bool is_float(texel_kind kind) {
    return largest_code(kind) == 0;
}

ALWAYS_INLINE bool is_srgb(texel_kind kind) {
    return TEXEL_KINDS[kind].color == GRAZE_COLOR_SRGB;
}

/* The common kinds, for which the most code is compiled. */
ALWAYS_INLINE bool is_rgba8(texel_kind kind) {
    return kind == LINEAR8 || kind == SRGB8;
}

ALWAYS_INLINE bool is_linear8(texel_kind kind) {
    return largest_code(kind) == UINT8_MAX && !is_srgb(kind);
}

ALWAYS_INLINE bool is_srgb8(texel_kind kind) {
    return largest_code(kind) == UINT8_MAX && is_srgb(kind);
}

/* `modes` has a bit for each graze_alpha. None does anything where there is no alpha. */
static inline bool has_alpha_mode(const graze_texture_desc *desc, int modes) {
    return (modes >> desc->alpha & 1) && channel_count(kind_of(desc)) == CHANNELS;
}

static inline bool weighs_by_alpha(const graze_texture_desc *desc) {
    return has_alpha_mode(desc, 1 << GRAZE_ALPHA_WEIGHTED | 1 << GRAZE_ALPHA_WEIGHTED_COVERAGE);
}

static inline bool is_premultiplied(const graze_texture_desc *desc) {
    return has_alpha_mode(desc,
                          1 << GRAZE_ALPHA_PREMULTIPLIED | 1 << GRAZE_ALPHA_PREMULTIPLIED_COVERAGE);
}

static inline bool keeps_coverage(const graze_texture_desc *desc) {
    return has_alpha_mode(desc, 1 << GRAZE_ALPHA_COVERAGE | 1 << GRAZE_ALPHA_WEIGHTED_COVERAGE |
                                    1 << GRAZE_ALPHA_PREMULTIPLIED_COVERAGE);
}

/* A cube map's face is reduced alone, and its edges are made again afterwards. */
static inline graze_wrap wrap_in_builds(const graze_texture_desc *desc, graze_wrap wrap) {
    return desc->is_cube ? GRAZE_WRAP_CLAMP : wrap;
}

ALWAYS_INLINE bool has_shortcut(texel_kind kind, int shortcut) {
    return TEXEL_KINDS[kind].shortcuts & shortcut;
}

/* The build's GRAZE_FORMATS, as a bit for each graze_format. */
#ifndef GRAZE_FORMAT_MASK
#define GRAZE_FORMAT_MASK (~0)
#endif

ALWAYS_INLINE bool is_built(texel_kind kind) {
    return GRAZE_FORMAT_MASK >> TEXEL_KINDS[kind].format & 1;
}

/* For tables: a kind that is left out has NULL, so that its function is not compiled. */
#define ROW(kind, format, ...) IS_BUILT_##kind = GRAZE_FORMAT_MASK >> GRAZE_FORMAT_##format & 1,
enum { FOR_EACH_TEXEL_KIND(ROW, ) };
#undef ROW
#define IF_BUILT(kind, function) (IS_BUILT_##kind ? (function) : NULL)

/* Calls `function(kind, ...)` with a constant kind, so that it is compiled once for each; or for
 * each that has the shortcut. */
#define SPECIALISE(kind, function, ...)                                                            \
    SPECIALISE_SHORTCUT(NO_SHORTCUTS, kind, function, __VA_ARGS__)
#define SPECIALISE_SHORTCUT(shortcut, kind, function, ...)                                         \
    do {                                                                                           \
        FOR_EACH_TEXEL_KIND(IF_KIND_PASS_IT, shortcut, kind, function, __VA_ARGS__)                \
        __builtin_unreachable();                                                                   \
    } while (0)
#define IF_KIND_PASS_IT(constant, format, color, channels, channel_bytes, largest_code, shortcuts, \
                        shortcut, kind, function, ...)                                             \
    if (((shortcuts) & (shortcut)) == (shortcut) && is_built(constant) && (kind) == constant) {    \
        function(constant, __VA_ARGS__);                                                           \
        break;                                                                                     \
    }

#endif
