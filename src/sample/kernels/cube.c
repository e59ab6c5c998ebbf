/* What is particular to cube maps: choosing faces, and folding probes over their edges. */
#include "core/cube.h"
#include "footprints.h"
#include "queue.h"

typedef struct vec3 {
    vfloat x, y, z;
} vec3;

typedef struct face_choice {
    vint is_y, is_z; /* or else it is x */
    vint sign;       /* the sign bit, for a negative face */
} face_choice;

ALWAYS_INLINE vfloat flipped(vfloat x, vint sign) {
    return (vfloat)((vint)x ^ sign);
}

ALWAYS_INLINE vfloat along_major(face_choice face, vec3 a) {
    return select_floats(face.is_z, a.z, select_floats(face.is_y, a.y, a.x));
}

ALWAYS_INLINE vec2 across_face(face_choice face, vec3 a) {
    const vfloat signed_z = flipped(a.z, face.sign);
    return (vec2){
        select_floats(face.is_y | face.is_z, flipped(a.x, face.sign & face.is_z), -signed_z),
        select_floats(face.is_y, signed_z, -a.y)};
}

ALWAYS_INLINE vec2 side_on_face(face_choice face, vec3 side, vec2 from_middle, vfloat per_length) {
    const vfloat out = flipped(along_major(face, side), face.sign);
    return scaled(added(across_face(face, side), scaled(from_middle, -out)), 0.5f * per_length);
}

ALWAYS_INLINE vfloat magnitude(vec3 a) {
    return absolute(a.x) + absolute(a.y) + absolute(a.z);
}

ALWAYS_INLINE vec3 bounded_vector(vec3 a) {
    return (vec3){bounded(a.x, MAX_DIRECTION), bounded(a.y, MAX_DIRECTION),
                  bounded(a.z, MAX_DIRECTION)};
}

typedef struct directions {
    vec3 at, dx, dy;
} directions;

ALWAYS_INLINE vec3 load_vec3(const float *u, const float *v, const float *w, int x, int count) {
    return (vec3){(vfloat)load_lanes(u + x, count), (vfloat)load_lanes(v + x, count),
                  (vfloat)load_lanes(w + x, count)};
}

ALWAYS_INLINE directions load_directions(const span *pixels, int x, int count) {
    return (directions){load_vec3(pixels->u, pixels->v, pixels->w, x, count),
                        load_vec3(pixels->dudx, pixels->dvdx, pixels->dwdx, x, count),
                        load_vec3(pixels->dudy, pixels->dvdy, pixels->dwdy, x, count)};
}

ALWAYS_INLINE directions directions_on_plane(const span *pixels, int x) {
    const float *p = pixels->plane, y = (float)pixels->y + 0.5f;
    const vfloat columns = to_float(lane_numbers() + (pixels->x + x)) + 0.5f;
    return (directions){{PLANE_VALUE(p, columns, y), PLANE_VALUE(p + 3, columns, y),
                         PLANE_VALUE(p + 6, columns, y)},
                        {floats(p[0]), floats(p[3]), floats(p[6])},
                        {floats(p[1]), floats(p[4]), floats(p[7])}};
}

ALWAYS_INLINE void store_vec2(float *u, float *v, vec2 values) {
    store_lanes(u, (vint)values.u, LANES);
    store_lanes(v, (vint)values.v, LANES);
}

ALWAYS_INLINE void project_onto_faces(directions rays, int x, face_span *out) {
    if (__builtin_expect(
            any(~(magnitude(rays.at) + magnitude(rays.dx) + magnitude(rays.dy) < MAX_DIRECTION)),
            0))
        rays =
            (directions){bounded_vector(rays.at), bounded_vector(rays.dx), bounded_vector(rays.dy)};
    const vec3 at = rays.at;
    const vfloat longer = larger(absolute(at.x), absolute(at.y));
    face_choice face = {.is_z = absolute(at.z) >= longer};
    face.is_y = (absolute(at.y) >= longer) & ~face.is_z;
    const vint is_negative = along_major(face, at) < 0;
    face.sign = is_negative & INT32_MIN;
    store_lanes(out->faces + x, (vint)to_float((face.is_y & 2) + (face.is_z & 4) - is_negative),
                LANES);
    const vfloat per_length = 1 / at_least(larger(absolute(at.z), longer), 1 / MAX_DIRECTION);
    const vec2 from_middle = scaled(across_face(face, at), per_length);
    store_vec2(out->u + x, out->v + x,
               (vec2){from_middle.u * 0.5f + 0.5f, from_middle.v * 0.5f + 0.5f});
    store_vec2(out->dudx + x, out->dvdx + x, side_on_face(face, rays.dx, from_middle, per_length));
    store_vec2(out->dudy + x, out->dvdy + x, side_on_face(face, rays.dy, from_middle, per_length));
}

ALWAYS_INLINE vint straddles_seam(const sampling *settings, const footprint *pixel) {
    const vfloat along_u = absolute(pixel->dx.u) + absolute(pixel->dy.u);
    const vfloat along_v = absolute(pixel->dx.v) + absolute(pixel->dy.v);
    const vfloat gap_u = 0.5f - absolute(pixel->centre.u - 0.5f);
    const vfloat gap_v = 0.5f - absolute(pixel->centre.v - 0.5f);
    return (along_u + along_v >= settings->least_seam_extent) &
           ((gap_u < at_most(along_u * settings->seam_reach + settings->seam_margin, WIDEST_SEAM)) |
            (gap_v < at_most(along_v * settings->seam_reach + settings->seam_margin, WIDEST_SEAM)));
}

ALWAYS_INLINE uint32_t lane_bits(vint mask) {
    const vint bits = all_groups_added(mask & truncated(power_of_two(lane_numbers())));
    return (uint32_t)((bits[0] | bits[1]) | (bits[2] | bits[3]));
}

uint64_t KERNEL(choose_faces)(const sampling *restrict settings, const span *restrict pixels,
                              face_span *restrict out) {
    int x = 0;
    for (; !pixels->plane && x + LANES <= pixels->count; x += LANES)
        project_onto_faces(load_directions(pixels, x, LANES), x, out);
    for (; x < pixels->count; x += LANES)
        project_onto_faces(pixels->plane ? directions_on_plane(pixels, x)
                                         : load_directions(pixels, x, pixels->count - x),
                           x, out);
    /* In a loop of its own, so that no branch waits for the division. */
    uint64_t straddlers = 0;
    for (x = 0; x < pixels->count; x += LANES) {
        const vint straddles = straddles_seam(
            settings, &(footprint){load_vec2(out->u, out->v, x, LANES),
                                   load_vec2(out->dudx, out->dvdx, x, LANES),
                                   load_vec2(out->dudy, out->dvdy, x, LANES), floats(0)});
        if (any(straddles))
            straddlers |= (uint64_t)lane_bits(straddles) << x;
    }
    return straddlers & UINT64_MAX >> (SPAN_PIXELS - pixels->count);
}

void KERNEL(fold_points)(const vint *sides, cube_points *points) {
    const vint side = *sides, low = -FACES_AROUND * side, high = (1 + FACES_AROUND) * side;
    vint x = min_ints(max_ints(points->x, low), high), y = min_ints(max_ints(points->y, low), high);
    vint faces = points->faces;
    for (;;) {
        const vint past_x = max_ints(-x, x - side), past_y = max_ints(-y, y - side);
        const vint depth = max_ints(past_x, past_y), is_past = depth > 0;
        if (!any(is_past))
            break;
        const vint crosses_v = past_y > past_x;
        const vint edge = (crosses_v & TOP_EDGE) - (select_ints(crosses_v, y, x) > 0);
        const vint entry = (shift_up(faces, 2) + edge) & 15;
        const vint met =
            select_greater(faces, ints(3), (vint)LOOK_UP_BYTES(entry, EDGES_OF_Z, EDGES_OF_Z),
                           (vint)LOOK_UP_BYTES(entry, EDGES_OF_X_AND_Y)) &
            0xff;
        vint along = min_ints(max_ints(select_ints(crosses_v, x, y), ints(0)), side);
        along = select_ints((met & EDGE_REVERSED) > 0, side - along, along);
        const vint across = select_ints((met & RIGHT_EDGE) > 0, side - depth, depth);
        const vint meets_v = (met & TOP_EDGE) > 0;
        faces = select_ints(is_past, met >> NEIGHBOUR_SHIFT, faces);
        x = select_ints(is_past, select_ints(meets_v, along, across), x);
        y = select_ints(is_past, select_ints(meets_v, across, along), y);
    }
    *points = (cube_points){faces, x, y};
}
