/* Filters against their definitions in double precision, so that golden and the kernels cannot be
 * wrong together. */
#include "fixtures.h"

#include "sample/tuning.c" // NOLINT(bugprone-suspicious-include): the library hides its copy.

typedef struct query {
    graze_texture *texture;
    graze_texture_desc desc;
    graze_layout layout;
    pixel at;
    int n, channel;
    double major, minor, angle;
    bool is_near_a_step; /* where rounding may fairly choose another level, count or texel */
} query;

static int whole(query *q, double x) {
    q->is_near_a_step |= fabs(x - round(x)) < 0.004;
    return (int)floor(x);
}

static double texel(const query *q, int level, int x, int y) {
    uint32_t width, height;
    assert_ok(graze_get_level_size(&q->desc, (uint32_t)level, &width, &height));
    x = wrapped(x, (int)width, q->desc.wrap_u);
    y = wrapped(y, (int)height, q->desc.wrap_v);
    return to_linear(&q->desc, q->channel,
                     x < 0 || y < 0
                         ? q->desc.border[q->channel]
                         : code_at(q->texture, &q->desc, (uint32_t)level, x, y, q->channel));
}

typedef struct place {
    double x, y;
} place;

/* In the level's texels, of a point this many level-0 texels from the pixel's centre. */
static place place_in(const query *q, int level, double du, double dv) {
    uint32_t width, height;
    assert_ok(graze_get_level_size(&q->desc, (uint32_t)level, &width, &height));
    return (place){(q->at.u + du / q->desc.width) * width - 0.5,
                   (q->at.v + dv / q->desc.height) * height - 0.5};
}

static double tent(double t) {
    return fmax(0, 1 - fabs(t));
}

static double catmull_rom(double t) {
    t = fabs(t);
    return t < 1   ? 1.5 * t * t * t - 2.5 * t * t + 1
           : t < 2 ? -0.5 * t * t * t + 2.5 * t * t - 4 * t + 2
                   : 0;
}

static double reconstruct(const query *q, double (*kernel)(double), int level, double du,
                          double dv) {
    place at = place_in(q, level, du, dv);
    double sum = 0;
    for (int y = (int)floor(at.y) - 1; y <= floor(at.y) + 2; y++)
        for (int x = (int)floor(at.x) - 1; x <= floor(at.x) + 2; x++)
            sum += kernel(x - at.x) * kernel(y - at.y) * texel(q, level, x, y);
    return sum;
}

static double nearest(query *q, int level) {
    place at = place_in(q, level, 0, 0);
    return texel(q, level, whole(q, at.x + 0.5), whole(q, at.y + 0.5));
}

static int level_of(query *q, double length, uint32_t level_count) {
    return (int)fmin(fmax(whole(q, log2(length)), 0), level_count - 1);
}

static double trilinear(const query *q, double length, double du, double dv) {
    double lod = fmin(fmax(log2(length), 0), q->layout.level_count - 1);
    return (1 - fmod(lod, 1)) * reconstruct(q, tent, (int)lod, du, dv) +
           fmod(lod, 1) * reconstruct(q, tent, (int)ceil(lod), du, dv);
}

static double length_of(const float side[2]) {
    return hypotf(side[0], side[1]);
}

static double nsample(query *q) {
    int count = (int)fmin(q->n, -whole(q, -q->major / q->minor));
    int level = level_of(q, q->minor, q->layout.level_count);
    double sum = 0;
    for (int k = 0; k < count; k++) {
        double offset = (2 * k + 1 - count) * q->major / (2 * count);
        sum += reconstruct(q, tent, level, offset * cos(q->angle), offset * sin(q->angle));
    }
    return sum / count;
}

static double vulkan(query *q) {
    const float *side = length_of(q->at.dx) > length_of(q->at.dy) ? q->at.dx : q->at.dy;
    double ratio = length_of(side) / fmin(length_of(q->at.dx), length_of(q->at.dy));
    int count = (int)fmin(q->n, -whole(q, -ratio));
    double sum = 0;
    for (int k = 1; k <= count; k++) {
        double share = k / (count + 1.0) - 0.5;
        sum += trilinear(q, length_of(side) / fmin(ratio, q->n), share * side[0], share * side[1]);
    }
    return sum / count;
}

static double ripmap(query *q) {
    int i = level_of(q, hypotf(q->at.dx[0], q->at.dy[0]), q->layout.levels_u);
    int j = level_of(q, hypotf(q->at.dx[1], q->at.dy[1]), q->layout.levels_v);
    return reconstruct(q, tent, j * (int)q->layout.levels_u + i, 0, 0);
}

static double ellipse_mean(const query *q, int level, double minor) {
    double a = ldexp(q->major, -level), b = ldexp(minor, -level);
    place at = place_in(q, level, 0, 0);
    double sum = 0, total = 0;
    for (int y = (int)floor(at.y - a - 1); y <= at.y + a + 1; y++)
        for (int x = (int)floor(at.x - a - 1); x <= at.x + a + 1; x++) {
            double along = (x - at.x) * cos(q->angle) + (y - at.y) * sin(q->angle);
            double across = (y - at.y) * cos(q->angle) - (x - at.x) * sin(q->angle);
            double weight =
                exp(-2 * (along * along / (a * a + 1) + across * across / (b * b + 1))) - exp(-2);
            sum += weight > 0 ? weight * texel(q, level, x, y) : 0;
            total += fmax(weight, 0);
        }
    return sum / total;
}

static double ewa(const query *q) {
    double minor = fmax(q->minor, q->major / 16);
    double lod = fmax(log2(minor), 0);
    return (1 - fmod(lod, 1)) * ellipse_mean(q, (int)lod, minor) +
           fmod(lod, 1) * ellipse_mean(q, (int)lod + 1, minor);
}

static double feline(query *q) {
    double major = fmax(q->major, 1), minor = fmax(q->minor, 1);
    int count = (int)fmin(q->n, whole(q, 2 * major / minor - 1 + 0.5));
    if (count < 2 * major / minor - 1)
        minor = 2 * major / (count + 1);
    double sum = 0, total = 0;
    for (int k = 0; k < count; k++) {
        double along = count > 1 ? (major - minor) * (2.0 * k / (count - 1) - 1) : 0;
        double weight = exp(-2 * pow(along / major, 2));
        sum += weight * trilinear(q, minor, along * cos(q->angle), along * sin(q->angle));
        total += weight;
    }
    return sum / total;
}

static double unit_clamp(double x) {
    return fmin(fmax(x, 0), 1);
}

/* The pixel's sides, turned; the lengths that need cells; and the probes' closest spacing. */
typedef struct grid {
    const grid_tuning *tuning;
    place sides[2];
    double lengths[2], spread, spacing;
} grid;

static double dot_of(place a, place b) {
    return a.x * b.x + a.y * b.y;
}

static grid grid_of(const query *q, const grid_tuning *tuning) {
    const place a = {q->at.dx[0], q->at.dx[1]}, b = {q->at.dy[0], q->at.dy[1]};
    double gap = dot_of(a, a) - dot_of(b, b), total = pow(q->major, 2) + pow(q->minor, 2);
    double sine = tuning->turn * dot_of(a, b) * gap /
                  (gap * gap + tuning->turn_shear_damping * pow(dot_of(a, b), 2) +
                   tuning->turn_circle_damping * total * total + 1e-30);
    double cosine = 1 - sine * sine / 2;
    grid found = {tuning,
                  {{cosine * a.x + sine * b.x, cosine * a.y + sine * b.y},
                   {cosine * b.x - sine * a.x, cosine * b.y - sine * a.y}},
                  .spread = unit_clamp(((total + fabs(gap)) / 2 - 1) * tuning->onset),
                  .spacing = INFINITY};
    const place *sides = found.sides;
    double longer = fmax(dot_of(sides[0], sides[0]), dot_of(sides[1], sides[1]));
    double shear = pow(dot_of(sides[0], sides[1]) / longer, 2);
    for (int i = 0; i < 2; i++) {
        double own = dot_of(sides[i], sides[i]);
        found.lengths[i] = sqrt(fmax(0, own * (1 - tuning->interleaving * shear) -
                                            tuning->overlap * shear * (longer - own)));
    }
    for (int rows = 1; rows <= tuning->most_rows; rows++)
        for (int columns = rows; rows * columns <= q->n; columns++)
            found.spacing =
                fmin(found.spacing, fmax(fmin(found.lengths[0], found.lengths[1]) / rows,
                                         fmax(found.lengths[0], found.lengths[1]) / columns));
    return found;
}

typedef struct cell {
    double offset, weight;
} cell;

static cell cell_of(const grid_tuning *tuning, int index, double count) {
    double from = index / count - 0.5, to = fmin((index + 1) / count, 1) - 0.5;
    return (cell){-(from + to) / 2 * (tuning->reach + tuning->few_cells_stretch / (count * count)),
                  (1 + tuning->taper) * (to - from) -
                      4 * tuning->taper * (pow(to, 3) - pow(from, 3))};
}

static double grid_mean(const query *q, const grid *planned, int level) {
    const grid_tuning *tuning = planned->tuning;
    const place *sides = planned->sides;
    double cells[2], scales[2];
    for (int i = 0; i < 2; i++) {
        double kept =
            fmax(0, 1 - tuning->level_blur * (pow(4, level) - 1) / dot_of(sides[i], sides[i]));
        double wanted = kept * planned->lengths[i] / pow(2, level) * tuning->cells_per_texel +
                        tuning->extra_cells;
        double count =
            fmax(1, fmin(wanted, planned->lengths[i] / planned->spacing * (1 - 0x1p-10)));
        double ramp = fmax(tuning->ramp - tuning->ramp_loss * floor(count), 1);
        cells[i] = floor(count) + fmin(fmod(count, 1) * ramp, 1);
        scales[i] = kept * planned->spread;
    }
    double sum = 0;
    for (int i = 0; i < cells[0]; i++)
        for (int j = 0; j < cells[1]; j++) {
            cell x = cell_of(tuning, i, cells[0]), y = cell_of(tuning, j, cells[1]);
            double along_x = x.offset * scales[0], along_y = y.offset * scales[1];
            sum += x.weight * y.weight *
                   reconstruct(q, tent, level, along_x * sides[0].x + along_y * sides[1].x,
                               along_x * sides[0].y + along_y * sides[1].y);
        }
    return sum;
}

/* Straight between powers of two. */
static double rough_log2(double x) {
    double octave = floor(log2(x));
    return octave + x / exp2(octave) - 1;
}

/* The steps of docs/graze-filter.md. */
static double graze(query *q, bool is_smooth) {
    const grid planned = grid_of(
        q, &graze_tunings[q->desc.pyramid == GRAZE_PYRAMID_DENSE][is_smooth][(int)log2(q->n)]);
    double texel_area = planned.tuning->coarseness * planned.spread * pow(planned.spacing, 2);
    double past_level_2 = pow(planned.spacing, 2) - 16 / planned.tuning->coarseness;
    if (planned.tuning->late_coarseness > 0 && past_level_2 > 0)
        texel_area = 16 + past_level_2 * planned.tuning->late_coarseness;
    double lod = fmin(rough_log2(fmax(texel_area, 1)) / 2, q->layout.level_count - 1);
    int level = (int)lod;
    double blend = unit_clamp(1 - (level + 1 - lod) * planned.tuning->fade_rate);
    return (1 - blend) * grid_mean(q, &planned, level) +
           (blend > 0 ? blend * grid_mean(q, &planned, level + 1) : 0);
}

static double expected_linear(query *q, graze_method method) {
    double longer = fmax(length_of(q->at.dx), length_of(q->at.dy));
    switch (method) {
    case GRAZE_METHOD_NEAREST:
        return nearest(q, 0);
    case GRAZE_METHOD_BILINEAR:
        return reconstruct(q, tent, 0, 0, 0);
    case GRAZE_METHOD_BICUBIC:
        return reconstruct(q, catmull_rom, 0, 0, 0);
    case GRAZE_METHOD_MIP_NEAREST:
        return nearest(q, level_of(q, longer, q->layout.level_count));
    case GRAZE_METHOD_TRILINEAR:
        return trilinear(q, longer, 0, 0);
    case GRAZE_METHOD_NSAMPLE:
        return nsample(q);
    case GRAZE_METHOD_VULKAN:
        return vulkan(q);
    case GRAZE_METHOD_RIPMAP:
        return ripmap(q);
    case GRAZE_METHOD_EWA:
        return ewa(q);
    case GRAZE_METHOD_GRAZE:
    case GRAZE_METHOD_GRAZE_SMOOTH:
        return graze(q, method == GRAZE_METHOD_GRAZE_SMOOTH);
    case GRAZE_METHOD_FELINE:
        return feline(q);
    }
    fail_msg("%s has no formula here", graze_get_method_info(method)->name);
    return NAN;
}

/* From a known ellipse, so that the test solves no eigenproblem of its own. */
static void choose_footprint(rng *random, query *q) {
    q->minor = exp2f(between(random, -2, 2.5f));
    q->major = q->minor * exp2f(between(random, 0.1f, 4.5f));
    q->angle = between(random, 0, 7);
    double on_screen = between(random, 0, 7);
    for (int side = 0; side < 2; side++) {
        double along = q->major * cos(on_screen + side * M_PI_2);
        double across = q->minor * sin(on_screen + side * M_PI_2);
        (side ? q->at.dy : q->at.dx)[0] = (float)(along * cos(q->angle) - across * sin(q->angle));
        (side ? q->at.dy : q->at.dx)[1] = (float)(along * sin(q->angle) + across * cos(q->angle));
    }
    q->n = 1 + (int)below(random, GRAZE_MAX_N);
}

enum { TEXTURES = 64, PIXELS_A_TEXTURE = 40 };

/* The precision of the weights, and of the polynomials that stand for exp and log2. */
static double slack_of(graze_method method) {
    bool is_graze = method == GRAZE_METHOD_GRAZE || method == GRAZE_METHOD_GRAZE_SMOOTH;
    return is_graze || method == GRAZE_METHOD_EWA || method == GRAZE_METHOD_FELINE ? 4e-3 : 1.2e-3;
}

static void check_method(graze_method method, graze_pyramid pyramid, rng *random, uint32_t round,
                         int *pixels_judged) {
    query q = {.desc = {.width = 64,
                        .height = 64,
                        .pyramid = pyramid,
                        .format = round % 2,
                        .color = round / 2 % 2,
                        .wrap_u = round / 4 % 4,
                        .wrap_v = round / 16,
                        .border = {9, 99, 199, 255}}};
    if (method != GRAZE_METHOD_EWA) {
        q.desc.width = 1 + below(random, 70);
        q.desc.height = 1 + below(random, 70);
    }
    q.texture = make_noise(q.desc, random);
    assert_ok(graze_get_layout(&q.desc, &q.layout));
    for (int i = 0; i < PIXELS_A_TEXTURE; i++) {
        choose_footprint(random, &q);
        q.at.u = between(random, -1.2f, 2.2f);
        q.at.v = between(random, -1.2f, 2.2f);
        q.channel = i % 4;
        q.is_near_a_step = false;
        double linear = expected_linear(&q, method);
        int code = sample_at(q.texture, &q.desc,
                             (graze_sampler){.method = method, .n = (uint32_t)q.n}, q.at)
                       .code[q.channel];
        /* Half a code of rounding; the slack errs before encoding. */
        double slack = slack_of(method);
        double low = to_code(&q.desc, q.channel, linear - slack),
               high = to_code(&q.desc, q.channel, linear + slack);
        if (q.is_near_a_step)
            continue;
        assert_near(code, (low + high) / 2, (high - low) / 2 + 0.55);
        ++*pixels_judged;
    }
    graze_texture_destroy(q.texture);
}

TEST(filters_follow_their_definitions) {
    rng random = {8};
    for (graze_method method = 0; graze_get_method_info(method); method++) {
        const graze_method_info *info = graze_get_method_info(method);
        int pixels_judged = 0;
        for (uint32_t round = 0; round < TEXTURES; round++) {
            check_method(method, info->pyramid, &random, round, &pixels_judged);
            if (info->reads_dense)
                check_method(method, GRAZE_PYRAMID_DENSE, &random, round, &pixels_judged);
        }
        assert_true(pixels_judged > 0.9 * (1 + info->reads_dense) * TEXTURES * PIXELS_A_TEXTURE);
    }
}

/* On a ramp a filter gives its centre of mass, and on a parabola its variance. A pixel's box has a
 * twelfth of its squared sides, and bilinear reconstruction adds a sixth of a texel. */
TEST(graze_matches_the_moments_of_the_pixel) {
    enum { SIDE = 256 };
    static int values[4 * SIDE * SIDE];
    query q = {.desc = {.width = SIDE, .height = SIDE, .format = GRAZE_FORMAT_RGBA16}};
    for (size_t i = 0; i < COUNT_OF(values); i += 4) {
        int x = (int)(i / 4 % SIDE), y = (int)(i / 4 / SIDE);
        values[i] = 256 * x;
        values[i + 1] = 256 * y;
        values[i + 2] = (int)fmin(65535, 16 * (x - 128) * (x - 128));
    }
    q.texture = make_texture(q.desc, values);
    rng random = {9};
    double found_variance = 0, box_variance = 0;
    for (int round = 0; round < 2000; round++) {
        choose_footprint(&random, &q);
        double x = between(&random, -4, 4);
        q.at.u = q.at.v = (float)(128.5 + x) / SIDE;
        if (q.major > 40)
            continue;
        rgba found = sample_at(q.texture, &q.desc, (graze_sampler){0}, q.at);
        assert_near(found.code[0] / 256.0, 128 + x, 0.03);
        assert_near(found.code[1] / 256.0, 128 + x, 0.03);
        found_variance += found.code[2] / 16.0 - x * x;
        box_variance += (pow(q.at.dx[0], 2) + pow(q.at.dy[0], 2)) / 12 + 1.0 / 6;
    }
    assert_near(found_variance / box_variance, 1, 0.08);
    graze_texture_destroy(q.texture);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(filters_follow_their_definitions),
        cmocka_unit_test(graze_matches_the_moments_of_the_pixel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
