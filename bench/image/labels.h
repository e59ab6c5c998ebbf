/* What a file says of its texels, beyond their format. An export keeps or applies each label. */
#ifndef BENCH_IMAGE_LABELS_H
#define BENCH_IMAGE_LABELS_H

#include "primaries.h"

typedef enum alpha_kind {
    STRAIGHT_ALPHA,
    PREMULTIPLIED_ALPHA, /* in linear light, as in OpenEXR, KTX2 and an sRGB DDS */
    PREMULTIPLIED_CODES, /* after any sRGB encoding, as in TIFF, TGA, DXT2 and DXT4 */
    DATA_ALPHA,          /* a fourth channel that is no opacity */
    UNUSED_ALPHA
} alpha_kind;

static inline bool is_premultiplied(alpha_kind kind) {
    return kind == PREMULTIPLIED_ALPHA || kind == PREMULTIPLIED_CODES;
}

/* As EXIF numbers them. Those from 5 to 8 swap the axes. */
enum { UPRIGHT = 1, MIRRORED, MIRRORED_AND_FLIPPED, FLIPPED, LAST_ORIENTATION = 8 };

/* KTX2's numbers for the curves of HDR video: HLG and PQ, each both ways. */
enum { KTX_HLG = 8, KTX_PQ = 10, KTX_LAST_HDR_CURVE = 11 };

/* All zeros is straight alpha and BT.709, with nothing else to say. */
typedef struct texel_labels {
    alpha_kind alpha;
    primaries gamut;
    uint8_t orientation;  /* 0 where it is upright */
    uint8_t ktx_transfer; /* KTX2's number for a curve that is neither linear nor sRGB */
    char swizzle[5];      /* KTXswizzle's, unless that is rgba */
    bool is_array;        /* which only a KTX2 can say of a single layer */
} texel_labels;

#define STAMP_PREFIX "graze:"
/* The prefix, four hashes and a count of levels: results/stamp.h. It fits in a DDS header. */
enum { STAMP_LENGTH = sizeof STAMP_PREFIX - 1 + 4 * 8 + 2 };

/* An OpenEXR level's header holds this text, for results/own_exports.h to fill in. */
#define SEAL_PREFIX "graze-seal:"
#define BLANK_SEAL SEAL_PREFIX "0000000000000000"

/* What a writer is given. */
typedef struct export_labels {
    texel_labels texels;
    graze_color color;
    bool tags_color;              /* in a PNG */
    char stamp[STAMP_LENGTH + 1]; /* or empty */
} export_labels;

#endif
