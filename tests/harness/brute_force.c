#include "brute_force.h"

#include "../library/fixtures.h"

/* The one past the last is the border. */
static double linear_texel(const bench_material *material, size_t index, int channel) {
    const graze_texture_desc *desc = &material->desc;
    bool is_border = index == pixel_count(material->picture);
    if (is_float(desc->format))
        return is_border ? desc->border[channel] / 65535.0
                         : get_unit(material->picture, index, channel);
    return to_linear(desc, channel,
                     is_border ? desc->border[channel]
                               : get_code(material->picture, index, channel));
}

static double on_the_scale(const graze_texture_desc *desc, int channel, double linear) {
    if (!is_float(desc->format))
        return to_code(desc, channel, linear) * 255 / top_code(desc);
    return 255 * (fabs(linear) <= 1 ? linear : copysign(1 + log(fabs(linear)), linear));
}

static double *linear_texels(const bench_material *material) {
    size_t count = pixel_count(material->picture);
    double *texels = g_new(double, 4 * (count + 1));
    for (size_t i = 0; i <= count; i++)
        for (int c = 0; c < 4; c++)
            texels[4 * i + c] = linear_texel(material, i, c);
    return texels;
}

static void add_bilinear(const graze_texture_desc *desc, const double *texels, const double at[2],
                         double weight, double sum[4]) {
    int width = (int)desc->width;
    int height = (int)desc->height;
    double left = floor(at[0]);
    double top = floor(at[1]);
    for (int j = 0; j < 2; j++)
        for (int i = 0; i < 2; i++) {
            int x = wrapped((int)left + i, width, desc->wrap_u);
            int y = wrapped((int)top + j, height, desc->wrap_v);
            const double *texel = texels + 4 * (x < 0 || y < 0 ? width * height : y * width + x);
            double share = weight * (1 - fabs(at[0] - left - i)) * (1 - fabs(at[1] - top - j));
            for (int c = 0; c < 4; c++)
                sum[c] += share * texel[c];
        }
}

static void integrate(const uv_buffer *uvs, size_t index, const graze_texture_desc *desc,
                      const double *texels, reference weighting, double mean[4]) {
    const double sides[] = {desc->width, desc->height};
    double span = weighting == REFERENCE_BOX ? 1 : 3;
    double own[AT_COUNT];
    int counts[2];
    for (int k = 0; k < AT_COUNT; k++)
        own[k] = uvs->at[k][index];
    for (int k = 0; k < 2; k++) {
        double length = hypot(own[AT_DUDX + 2 * k] * sides[0], own[AT_DVDX + 2 * k] * sides[1]);
        counts[k] =
            (int)(weighting == REFERENCE_BOX ? 48 + 12.3 * length : MAX(110, 18.1 * length));
    }
    double sum[4] = {0};
    double total = 0;
    for (int j = 0; j < counts[1]; j++)
        for (int i = 0; i < counts[0]; i++) {
            double s = span * ((i + 0.5) / counts[0] - 0.5);
            double t = span * ((j + 0.5) / counts[1] - 0.5);
            double w = 1 + own[AT_SLOPE_X] * s + own[AT_SLOPE_Y] * t;
            double at[2];
            for (int k = 0; k < 2; k++)
                at[k] =
                    (own[AT_U + k] + (own[AT_DUDX + k] * s + own[AT_DUDY + k] * t) / w) * sides[k] -
                    0.5;
            double weight = weighting == REFERENCE_BOX ? 1 : exp(-(s * s + t * t) / (2 * 0.25));
            add_bilinear(desc, texels, at, weight, sum);
            total += weight;
        }
    for (int c = 0; c < 4; c++)
        mean[c] = on_the_scale(desc, c, sum[c] / total);
}

distance distance_from_definition(const bench_workload *workload, reference weighting,
                                  const truth *exact, size_t stride) {
    distance found = {0};
    for (size_t m = 0; m < workload->textured->material_count; m++) {
        const bench_material *material = &workload->textured->materials[m];
        g_autofree double *texels = linear_texels(material);
        for (size_t i = 0; i < uv_buffer_pixels(workload->uvs); i += stride) {
            if (material_at(workload, i) != material || isnan(exact->rgba[i][0]))
                continue;
            double mean[4];
            integrate(workload->uvs, i, &material->desc, texels, weighting, mean);
            for (int c = 0; c < channel_count(material->desc.format); c++) {
                double error = fabs(exact->rgba[i][c] - mean[c]);
                *(c < 3 ? &found.colour : &found.alpha) += error;
                found.worst = fmax(found.worst, error);
            }
            found.pixels++;
        }
    }
    found.colour /=
        colour_count(workload->textured->materials[0].desc.format) * (double)found.pixels;
    found.alpha /= (double)found.pixels;
    return found;
}
