/* Filters against their definitions in double precision, so that golden and the kernels cannot be
 * wrong together. */
#include "fixtures.h"

#define CONSTANT(name, value) static const double name = value;
#include "sample/graze_constants.h"

typedef struct query {
    graze_texture *texture;
    graze_texture_desc desc;
    graze_layout layout;
    pixel at;
    int n, channel;
    double major, minor, angle;
    bool is_near_a_step;     /* where rounding may fairly choose another level, count or texel */
    unsigned row_counts_met; /* a bit for each */
} query;

static int whole(query *q, double x) {
    q->is_near_a_step |= fabs(x - round(x)) < 0.004;
    return (int)floor(x);
}

static bool exceeds(query *q, double x, double limit) {
    q->is_near_a_step |= fabs(x - limit) < 0.004;
    return x > limit;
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

/* In the ellipse's own axes. */
typedef struct offset {
    double along, across;
} offset;

static offset in_axes(const query *q, const float side[2]) {
    return (offset){side[0] * cos(q->angle) + side[1] * sin(q->angle),
                    side[1] * cos(q->angle) - side[0] * sin(q->angle)};
}

/* Of probe k among `count`, as a share of the side that they cover. */
static double place_of_probe(int k, int count) {
    return (k - (count - 1) / 2.0) * (1.0 / count + GRAZE_STRETCH / pow(count, 3));
}

/* The four steps of docs/graze-filter.md. */
static double graze(query *q) {
    double n = q->n;
    double texel_squared = fmax(fmax(GRAZE_AREA_PER_TEXEL * q->major * q->minor / n,
                                     GRAZE_LENGTH_PER_TEXEL * pow(q->major / n, 2)),
                                GRAZE_WIDTH_PER_TEXEL * pow(q->minor, 2));
    int level = level_of(q, sqrt(texel_squared), q->layout.level_count);

    double length = sqrt(fmax(0, pow(q->major, 2) - GRAZE_BLUR_ALONG * (pow(4, level) - 1)));
    double width = sqrt(fmax(0, pow(q->minor, 2) - GRAZE_BLUR_ACROSS * (pow(4, level) - 1)));

    double wanted = ldexp(length, -level) * GRAZE_COLUMNS_PER_TEXEL + GRAZE_EXTRA_COLUMNS;
    int rows = 1 + (n >= 4 && exceeds(q, ldexp(width, -level), GRAZE_SECOND_ROW)) +
               (n >= 9 && exceeds(q, ldexp(width, -level), GRAZE_THIRD_ROW));
    rows -= exceeds(q, wanted * (rows - 1) * GRAZE_CROWDING, n);
    int columns = exceeds(q, ldexp(length, -level), GRAZE_SECOND_COLUMN)
                      ? (int)fmin(fmax(-whole(q, -wanted), 2), floor(n / rows))
                      : 1;
    q->row_counts_met |= 1U << rows;

    bool x_is_longer = exceeds(q, length_of(q->at.dx), length_of(q->at.dy));
    offset longer = in_axes(q, x_is_longer ? q->at.dx : q->at.dy);
    offset shorter = in_axes(q, x_is_longer ? q->at.dy : q->at.dx);
    if (rows == 1) {
        double taper = 2 * fabs(longer.along * shorter.along) / pow(q->major, 2);
        longer = (offset){q->major * (1 - GRAZE_TAPER * taper), 0};
    }
    double sum = 0;
    for (int k = 0; k < rows * columns; k++) {
        double s = place_of_probe(k % columns, columns), t = place_of_probe(k / columns, rows);
        double along = (s * longer.along + t * shorter.along) * length / q->major;
        double across = (s * longer.across + t * shorter.across) * width / q->minor;
        sum += reconstruct(q, tent, level, along * cos(q->angle) - across * sin(q->angle),
                           along * sin(q->angle) + across * cos(q->angle));
    }
    return sum / (rows * columns);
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
        return graze(q);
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

typedef struct tally {
    int pixels_judged;
    unsigned row_counts_met;
} tally;

static void check_method(graze_method method, rng *random, uint32_t round, tally *checked) {
    query q = {.desc = {.width = 64,
                        .height = 64,
                        .pyramid = graze_get_method_info(method)->pyramid,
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
        q.row_counts_met = 0;
        double linear = expected_linear(&q, method);
        int code = sample_at(q.texture, &q.desc,
                             (graze_sampler){.method = method, .n = (uint32_t)q.n}, q.at)
                       .code[q.channel];
        /* Half a code of rounding; the rest is the weights' precision, which errs before encoding.
         */
        double slack = method == GRAZE_METHOD_EWA ? 4e-3 : 1.2e-3;
        double low = to_code(&q.desc, q.channel, linear - slack),
               high = to_code(&q.desc, q.channel, linear + slack);
        if (q.is_near_a_step)
            continue;
        assert_near(code, (low + high) / 2, (high - low) / 2 + 0.55);
        checked->pixels_judged++;
        checked->row_counts_met |= q.row_counts_met;
    }
    graze_texture_destroy(q.texture);
}

TEST(filters_follow_their_definitions) {
    rng random = {8};
    for (graze_method method = 0; graze_get_method_info(method); method++) {
        tally checked = {0};
        for (uint32_t round = 0; round < TEXTURES; round++)
            check_method(method, &random, round, &checked);
        assert_true(checked.pixels_judged > 0.9 * TEXTURES * PIXELS_A_TEXTURE);
        if (method == GRAZE_METHOD_GRAZE)
            assert_int_equal(checked.row_counts_met, 1 << 1 | 1 << 2 | 1 << 3);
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
