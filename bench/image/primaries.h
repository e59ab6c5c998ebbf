/* Which red, green, blue and white a texture's colours are made of. */
#ifndef BENCH_IMAGE_PRIMARIES_H
#define BENCH_IMAGE_PRIMARIES_H

#include "image.h"

/* CIE x and y of red, green, blue and white. All zeros stands for BT.709, which sRGB shares. */
typedef struct primaries {
    float xy[8];
} primaries;

static inline bool is_bt709(const primaries *gamut) {
    return gamut->xy[0] == 0;
}

/* A standard's exact figures if these are near them. BT.709 for figures that span no gamut. */
primaries primaries_from_xy(const float xy[8]);
/* By the numbers of KTX2's descriptor, and of CICP (ITU-T H.273). BT.709 for one that is unknown.
 */
primaries primaries_from_ktx(unsigned number);
primaries primaries_from_cicp(unsigned number);
/* 0 where KTX2 has no number for them. */
uint8_t ktx_number_of(const primaries *gamut);

/* False for an ICC profile that is damaged, or has no curve. `gamma` is its curve's exponent. */
bool read_icc_profile(const void *profile, size_t size, primaries *gamut, double *gamma);

/* Returns how many values the format had to clamp. It needs three channels or more. */
size_t convert_to_bt709(image *picture, graze_color color, const primaries *gamut);

#endif
