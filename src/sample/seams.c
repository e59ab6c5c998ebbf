#include "seams.h"

#include "golden/cube.h"

/* How much of the pixel lies on the near side of the seam between two axes' faces. It depends on
 * those axes alone, so it is the same whichever face the pixel's centre is on. */
static float share_against(const sampling *settings, const direction *ray, int near, int far) {
    const bool is_longer = fabsf(ray->at[near]) >= fabsf(ray->at[far]);
    const int longer = is_longer ? near : far, shorter = is_longer ? far : near;
    if (fabsf(ray->at[shorter]) <= (1 - 2 * WIDEST_SEAM) * fabsf(ray->at[longer]))
        return is_longer;
    const float per_length = per_magnitude(ray->at[longer]);
    const float ratio = ray->at[shorter] * copysignf(per_length, ray->at[longer]);
    const float extent = (fabsf(ray->dx[shorter] - ratio * ray->dx[longer]) +
                          fabsf(ray->dy[shorter] - ratio * ray->dy[longer])) *
                         (0.5f * per_length);
    const float gap = 0.5f - 0.5f * fabsf(ratio);
    const float reach = seam_width(settings, extent);
    const float beyond = gap < reach ? 0.5f - 0.5f * gap / reach : 0;
    return is_longer ? 1 - beyond : beyond;
}

typedef struct face_view {
    int face;
    float share;
    footprint pixel;
} face_view;

/* From each face that has a share, and first from the pixel's own. Returns how many those are. */
static int view_from_faces(const sampling *settings, const span *directions, int i,
                           face_view views[AXES]) {
    const direction ray = graze_direction_at(directions, i);
    const int own = major_axis(ray.at), next = (own + 1) % AXES, last = (own + 2) % AXES;
    const float over_next = share_against(settings, &ray, own, next);
    const float over_last = share_against(settings, &ray, own, last);
    const float between = share_against(settings, &ray, next, last);
    const float shares[] = {over_next * over_last, (1 - over_next) * between,
                            (1 - over_last) * (1 - between)};
    const float per_total = 1 / (shares[0] + shares[1] + shares[2]),
                per_length = per_magnitude(ray.at[own]);
    int count = 0;
    for (int k = 0; k < AXES; k++) {
        if (shares[k] == 0)
            continue;
        /* A neighbour sees the centre where it lies once the faces are unfolded. */
        const int axis = (own + k) % AXES, face = face_along(ray.at[axis], axis);
        float point[AXES];
        for (int other = 0; other < AXES; other++)
            point[other] =
                ray.at[other] +
                copysignf(max_float(fabsf(ray.at[other]) - fabsf(ray.at[axis]), 0), ray.at[other]);
        views[count++] = (face_view){face, shares[k] * per_total,
                                     footprint_on_face(face, &ray, point, per_length)};
    }
    return count;
}

static int take_lowest(uint64_t *bits) {
    const int lowest = __builtin_ctzll(*bits);
    *bits &= *bits - 1;
    return lowest;
}

static float length_of(vec2 side) {
    side = (vec2){bounded(side.u, MAX_DERIVATIVE), bounded(side.v, MAX_DERIVATIVE)};
    return sqrtf(dot(side, side));
}

void graze_blend_seam_sides(const sampling *settings, const span *directions, uint64_t straddlers,
                            face_span *faces) {
    while (straddlers) {
        const int i = take_lowest(&straddlers);
        face_view views[AXES];
        const int count = view_from_faces(settings, directions, i, views);
        faces->dudx[i] = faces->dvdx[i] = faces->dudy[i] = faces->dvdy[i] = 0;
        for (int k = 0; k < count; k++) {
            faces->dudx[i] += views[k].share * length_of(views[k].pixel.dx);
            faces->dvdy[i] += views[k].share * length_of(views[k].pixel.dy);
        }
    }
}

/* Small, as it lies on the stack under a whole span's sampling. */
enum { BATCH_VIEWS = 16 };

typedef struct seam_batch {
    int count;
    int8_t pixels[BATCH_VIEWS];
    float shares[BATCH_VIEWS], lod[BATCH_VIEWS];
    float colors[BATCH_VIEWS][CHANNELS];
} seam_batch;

static void write_color(const sampling *settings, const double color[CHANNELS],
                        ptrdiff_t plane_bytes, uint8_t *out) {
    const texel_kind kind = settings->texture->kind;
    for (int c = 0; c < CHANNELS; c++) {
        const float value = (float)color[c];
        if (settings->output != GRAZE_OUTPUT_TEXELS)
            memcpy(out + c * channel_step(settings, plane_bytes), &value, sizeof value);
        else if (c < channel_count(kind))
            store_channel(kind, out, 0, stored_channel(settings->texture->is_bgra, c),
                          value * linear_white(kind, c), false);
    }
}

/* Other faces count as differences from the pixel's own, so that a flat colour stays exact. */
static void write_batch(const sampling *settings, const seam_batch *batch, ptrdiff_t plane_bytes,
                        uint8_t *out) {
    for (int own = 0, k; own < batch->count; own = k) {
        double color[CHANNELS];
        for (int c = 0; c < CHANNELS; c++)
            color[c] = batch->colors[own][c];
        for (k = own + 1; k < batch->count && batch->pixels[k] == batch->pixels[own]; k++)
            for (int c = 0; c < CHANNELS; c++)
                color[c] +=
                    batch->shares[k] * ((double)batch->colors[k][c] - batch->colors[own][c]);
        write_color(settings, color, plane_bytes, out + batch->pixels[own] * output_step(settings));
    }
}

void graze_blend_seam_pixels(const sampling *settings, const span *directions, uint64_t straddlers,
                             face_span *scratch, uint8_t *out) {
    sampling in_floats = *settings;
    in_floats.output = GRAZE_OUTPUT_FLOATS;
    /* A centre may lie past its face's edge, which the route for points does not allow. */
    in_floats.grid.sure_point_squared = -1;
    while (straddlers) {
        seam_batch batch;
        for (batch.count = 0; straddlers && batch.count + AXES <= BATCH_VIEWS;) {
            const int i = take_lowest(&straddlers);
            face_view views[AXES];
            const int count = view_from_faces(settings, directions, i, views);
            for (int k = 0; k < count; k++, batch.count++) {
                store_footprint(&views[k].pixel, views[k].face, scratch, batch.count);
                batch.pixels[batch.count] = (int8_t)i;
                batch.shares[batch.count] = views[k].share;
                batch.lod[batch.count] = directions->lod[i];
            }
        }
        const span views = span_of_faces(scratch, batch.count, batch.lod, 0);
        route_for(&settings->routes, batch.count)(&in_floats, &views, (uint8_t *)batch.colors);
        write_batch(settings, &batch, directions->plane_bytes, out);
    }
}
