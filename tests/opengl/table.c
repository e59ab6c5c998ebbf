#include "table.h"

#include "../library/fixtures.h"

#include <GL/glcorearb.h>

gl_state usual_state(void) {
#define ROW(name, usual) [name] = (usual),
    return (gl_state){{FOR_EACH_PARAMETER(ROW)}};
#undef ROW
}

#define LIST(...)                                                                                  \
    { __VA_ARGS__ }
#define ROW(name, values, ...)                                                                     \
    { name, LIST values, {__VA_ARGS__}, #name, #values, #__VA_ARGS__ }

bool get_row(size_t index, const gl_state *state, table_row *row) {
    const float n = state->value[MAX_ANISOTROPY], bias = state->value[LOD_BIAS];
    const float least = state->value[MIN_LOD], most = state->value[MAX_LOD];
    const float base = state->value[BASE_LEVEL], last = state->value[MAX_LEVEL];
    const float r = state->value[BORDER_COLOR], g = 1 - r, b = 0.25f, a = r / 2;
    const table_row rows[] = {
        ROW(MAG_FILTER, (GL_NEAREST), .mag_filter = GRAZE_FILTER_NEAREST),
        ROW(MAG_FILTER, (GL_LINEAR), .mag_filter = GRAZE_FILTER_LINEAR),
        ROW(MIN_FILTER, (GL_NEAREST), .min_filter = GRAZE_FILTER_NEAREST,
            .mip_filter = GRAZE_FILTER_NONE),
        ROW(MIN_FILTER, (GL_LINEAR), .min_filter = GRAZE_FILTER_LINEAR,
            .mip_filter = GRAZE_FILTER_NONE),
        ROW(MIN_FILTER, (GL_NEAREST_MIPMAP_NEAREST), .min_filter = GRAZE_FILTER_NEAREST,
            .mip_filter = GRAZE_FILTER_NEAREST),
        ROW(MIN_FILTER, (GL_LINEAR_MIPMAP_NEAREST), .min_filter = GRAZE_FILTER_LINEAR,
            .mip_filter = GRAZE_FILTER_NEAREST),
        ROW(MIN_FILTER, (GL_NEAREST_MIPMAP_LINEAR), .min_filter = GRAZE_FILTER_NEAREST,
            .mip_filter = GRAZE_FILTER_LINEAR),
        ROW(MIN_FILTER, (GL_LINEAR_MIPMAP_LINEAR), .min_filter = GRAZE_FILTER_LINEAR,
            .mip_filter = GRAZE_FILTER_LINEAR),
        ROW(MAX_ANISOTROPY, (1), .method = GRAZE_METHOD_TRILINEAR),
        ROW(MAX_ANISOTROPY, (n), .method = GRAZE_METHOD_VULKAN, .n = n),
        ROW(WRAP_S, (GL_REPEAT), GRAZE_WRAP_U(REPEAT)),
        ROW(WRAP_S, (GL_MIRRORED_REPEAT), GRAZE_WRAP_U(MIRROR)),
        ROW(WRAP_S, (GL_CLAMP_TO_EDGE), GRAZE_WRAP_U(CLAMP)),
        ROW(WRAP_S, (GL_CLAMP_TO_BORDER), GRAZE_WRAP_U(BORDER)),
        ROW(WRAP_S, (GL_MIRROR_CLAMP_TO_EDGE), GRAZE_WRAP_U(MIRROR_ONCE)),
        ROW(BORDER_COLOR, (r, g, b, a), .border = {r, g, b, a}),
        ROW(LOD_BIAS, (bias), .lod_bias = bias),
        ROW(MIN_LOD, (least), .min_lod = least),
        ROW(MAX_LOD, (most), .has_max_lod = true, .max_lod = most),
        ROW(BASE_LEVEL, (base), .base_level = base),
        ROW(MAX_LEVEL, (base), .mip_filter = GRAZE_FILTER_NONE),
        ROW(MAX_LEVEL, (last), .has_max_lod = true, .max_lod = fminf(most, last - base)),
    };
    if (index >= COUNT_OF(rows))
        return false;
    *row = rows[index];
    return true;
}

size_t find_row(const gl_state *state, parameter which, table_row *row) {
    for (size_t index = 0; get_row(index, state, row); index++)
        if (row->parameter == (which == WRAP_T ? WRAP_S : which) &&
            row->gl_values[0] == state->value[which])
            return index;
    fail_msg("no row for parameter %d", which);
    return 0;
}

graze_sampler translate(const gl_state *state) {
    graze_sampler sampler = {0};
    for (parameter which = 0; which < PARAMETER_COUNT; which++) {
        table_row row;
        find_row(state, which, &row);
        const graze_sampler *named = &row.fields;
        if (which == WRAP_T) {
            sampler.address_v = named->address_u;
            continue;
        }
#define TAKE(field) sampler.field = named->field ? named->field : sampler.field
        TAKE(method), TAKE(n), TAKE(mag_filter), TAKE(min_filter), TAKE(mip_filter);
        TAKE(address_u), TAKE(lod_bias), TAKE(min_lod), TAKE(base_level);
        for (int c = 0; c < 4; c++)
            TAKE(border[c]);
#undef TAKE
        if (named->has_max_lod) {
            sampler.has_max_lod = true;
            sampler.max_lod = named->max_lod;
        }
    }
    return sampler;
}
