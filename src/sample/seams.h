/* Pixels that straddle a cube map's seam. The two faces see such a pixel's footprint sheared
 * against each other, by 45 degrees at a corner, so each would choose another level and other
 * probes. Blending by each face's share of the pixel leaves no step. Every back end shares this. */
#ifndef GRAZE_SAMPLE_SEAMS_H
#define GRAZE_SAMPLE_SEAMS_H

#include "sampling.h"

/* `straddlers` has a bit for each such pixel of `directions`. */

/* For an isotropic filter, before sampling: only the lengths of the sides need blending. */
void graze_blend_seam_sides(const sampling *settings, const span *directions, uint64_t straddlers,
                            face_span *faces);
/* For an anisotropic one, afterwards: samples them from each face, and writes them again. */
void graze_blend_seam_pixels(const sampling *settings, const span *directions, uint64_t straddlers,
                             face_span *scratch, uint8_t *out);

#endif
