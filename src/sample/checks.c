/* Which samplers are refused, and why. */
#include "sampling.h"

#include <math.h>

static refusal check_fields(const graze_sampler *sampler) {
    REFUSE_PAST(sampler, method, METHOD_COUNT - 1, graze_method);
    REFUSE_IF(sampler->n > GRAZE_MAX_N, OPTION, "n is above 16");
    REFUSE_PAST(sampler, level_rule, GRAZE_LEVEL_EXPLICIT, graze_level_rule);
    REFUSE_IF(isnan(sampler->lod_bias), OPTION, "lod_bias is NaN");
    REFUSE_IF(isnan(sampler->min_lod), OPTION, "min_lod is NaN");
    REFUSE_IF(sampler->has_max_lod && !(sampler->max_lod >= sampler->min_lod), OPTION,
              "max_lod is NaN, or below min_lod");
    for (int c = 0; c < CHANNELS; c++) {
        REFUSE_IF(isnan(sampler->border[c]), OPTION, "border has a NaN");
        REFUSE_IF(sampler->swizzle[c] > GRAZE_SWIZZLE_A, OPTION, "swizzle is not a graze_swizzle");
    }
    REFUSE_PAST(sampler, address_u, GRAZE_ADDRESS_MIRROR_ONCE, graze_address);
    REFUSE_PAST(sampler, address_v, GRAZE_ADDRESS_MIRROR_ONCE, graze_address);
    REFUSE_IF(sampler->mag_filter > GRAZE_FILTER_LINEAR, OPTION,
              "mag_filter is not nearest or linear");
    REFUSE_IF(sampler->min_filter > GRAZE_FILTER_LINEAR, OPTION,
              "min_filter is not nearest or linear");
    REFUSE_PAST(sampler, mip_filter, GRAZE_FILTER_NONE, graze_filter);
    REFUSE_IF(names_a_filter(sampler) && !has_trait(sampler, TAKES_FILTERS), OPTION,
              "mag_filter, min_filter or mip_filter is set, but the method is not trilinear, "
              "vulkan, feline or a graze filter");
    REFUSE_IF(!RESERVED_IS_CLEAR(sampler), OPTION, "reserved is not zero");
    return ACCEPTED;
}

/* An sRGB code means something else in alpha, and the other way round. */
static bool trades_alpha(const graze_sampler *sampler) {
    const uint8_t *from = sampler->swizzle;
    return from[0] == GRAZE_SWIZZLE_A || from[1] == GRAZE_SWIZZLE_A || from[2] == GRAZE_SWIZZLE_A ||
           (from[ALPHA] >= GRAZE_SWIZZLE_R && from[ALPHA] < GRAZE_SWIZZLE_A);
}

refusal graze_refusal_of(const pyramid_shape *shape, const graze_texture *texture,
                         const graze_sampler *sampler, graze_output output) {
    REFUSE_IF((unsigned)output > GRAZE_OUTPUT_PLANAR, OPTION, "output is not a graze_output");
    RETURN_IF_REFUSED(check_fields(sampler));
    REFUSE_IF(texture && output == GRAZE_OUTPUT_TEXELS && trades_alpha(sampler) &&
                  is_srgb(texture->kind) && channel_count(texture->kind) == CHANNELS,
              OPTION,
              "swizzle moves a channel between sRGB colour and alpha, which needs float output");
    const graze_pyramid needed = needed_pyramid(sampler);
    if (needed != GRAZE_PYRAMID_NONE && needed != shape->pyramid) {
        REFUSE_IF(needed == GRAZE_PYRAMID_RIP, PYRAMID,
                  "method is ripmap, but the texture's pyramid is not");
        REFUSE_IF(!is_oversampled(shape), PYRAMID,
                  "method needs a mip chain, but the texture's pyramid is not one");
        REFUSE_IF(!has_trait(sampler, READS_DENSE), PYRAMID,
                  "method is not a graze filter, and only those read a dense pyramid");
    }
    REFUSE_IF(sampler->base_level >= (is_ripmap(shape) ? 1 : shape->levels_u), LEVEL,
              "base_level is past the texture's last level, or is not 0 for a ripmap");
    return ACCEPTED;
}

graze_status graze_check_sampler(const graze_texture *texture, const graze_sampler *sampler,
                                 graze_output output, const char **why) {
    return explained(texture
                         ? graze_refusal_of(&texture->shape, texture, or_default(sampler), output)
                         : (refusal){GRAZE_ERROR_NULL, "the texture is null"},
                     why);
}

graze_status graze_check_coordinates(const sampling *settings, const graze_coordinates *at) {
    if (!at || !at->u || !at->v)
        return GRAZE_ERROR_NULL;
    int missing = !at->dudx + !at->dvdx + !at->dudy + !at->dvdy;
    if (missing % 4 != 0 ||
        (settings->is_cube && (!at->w || !at->dwdx != !at->dudx || !at->dwdy != !at->dudx)))
        return GRAZE_ERROR_NULL;
    return GRAZE_OK;
}
