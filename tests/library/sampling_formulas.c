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

/* A side of the pixel, scaled along each of the ellipse's axes. */
static place less_blur(const query *q, const float side[2], double blur) {
    double c = cos(q->angle), s = sin(q->angle);
    double along = (side[0] * c + side[1] * s) / (1 + blur / pow(q->major, 2));
    double across = (side[1] * c - side[0] * s) / (1 + blur / pow(q->minor, 2));
    return (place){along * c - across * s, along * s + across * c};
}

/* Along dx and dy, for sides in texels of the level. */
static void count_cells(const query *q, const grid_tuning *tuning, const place sides[2],
                        double texel, double yielded, double cells[2]) {
    double lengths[] = {hypot(sides[0].x, sides[0].y), hypot(sides[1].x, sides[1].y)};
    int longer = lengths[1] > lengths[0], shorter = !longer;
    double shadow = (sides[0].x * sides[1].x + sides[0].y * sides[1].y) / lengths[longer];
    lengths[shorter] = sqrt(
        fmax(0, pow(lengths[shorter], 2) - tuning->overlap * shadow * shadow *
                                               (1 - pow(lengths[shorter] / lengths[longer], 2))));
    for (int side = 0; side < 2; side++)
        cells[side] = 1 + tuning->density * fmax(lengths[side] / texel - tuning->lone, 0);
    double scale = 0;
    for (int rows = 1; rows <= 4; rows++) {
        double columns = 1 / ((1 - yielded) / fmax(floor((double)q->n / rows), 1) +
                              yielded / fmax(floor((q->n - 1.0) / rows), 1));
        scale = fmax(scale, fmin(1, fmin(rows / cells[shorter], columns / cells[longer])));
    }
    for (int side = 0; side < 2; side++) {
        double count = fmax(cells[side] * scale - 0x1p-10, 1);
        double ramp = fmax(tuning->ramp - tuning->ramp_loss * floor(count), 1);
        cells[side] = floor(count) + fmin(fmod(count, 1) * ramp, 1);
    }
}

typedef struct cell {
    double offset, weight;
} cell;

static cell cell_of(const grid_tuning *tuning, int index, double count) {
    double from = index / count - 0.5, to = fmin((index + 1) / count, 1) - 0.5;
    return (cell){(from + to) / 2 * (tuning->reach + tuning->stretch / (count * count)),
                  (1 + tuning->taper) * (to - from) -
                      4 * tuning->taper * (pow(to, 3) - pow(from, 3))};
}

static double rough_log2(double x) {
    double octave = floor(log2(x)), mantissa = x / exp2(octave) - 1;
    return octave + mantissa + 0.3466 * mantissa * (1 - mantissa);
}

/* The steps of docs/graze-filter.md. */
static double graze(query *q, bool is_smooth) {
    const grid_tuning *tuning = &graze_tunings[is_smooth][q->n < 4 ? 0 : (int)log2(q->n) - 1];
    const float *dx = q->at.dx, *dy = q->at.dy;
    double own =
        0.5 * rough_log2(tuning->area * q->major * q->minor / q->n +
                         tuning->shear * fabsf(dx[0] * dy[0] + dx[1] * dy[1]) / q->n +
                         tuning->length * pow(fmax(length_of(dx), length_of(dy)) / q->n, 2));
    int last = (int)q->layout.level_count - 1;
    int level = (int)fmin(fmax(q->n > 1 ? floor(own) : whole(q, own), 0), last);
    double until_fade = level + 1 - 1 / tuning->fade - own;
    double blend = level < last && q->n > 1 ? unit_clamp(-until_fade * tuning->fade) : 0;
    double yielded = unit_clamp(
        fmax(1 - until_fade * tuning->yield, level > 0 ? 1 - (own - level) * tuning->recover : 0));

    double blur = tuning->blur * ((1 - blend) * pow(4, level) + blend * pow(4, level + 1) - 1);
    const place sides[] = {less_blur(q, dx, blur), less_blur(q, dy, blur)};
    double cells[2];
    count_cells(q, tuning, sides, pow(2, level) / (1 - blend / 2), yielded, cells);

    int even = level + (level % 2 && blend > 0), odd = level + (level % 2 == 0 && blend > 0);
    double sum = 0, even_left = level % 2 ? blend : 1 - blend;
    for (int i = 0; i < cells[0]; i++)
        for (int j = 0; j < cells[1]; j++) {
            cell x = cell_of(tuning, i, cells[0]), y = cell_of(tuning, j, cells[1]);
            double du = x.offset * sides[0].x + y.offset * sides[1].x;
            double dv = x.offset * sides[0].y + y.offset * sides[1].y;
            double on_even = fmin(x.weight * y.weight, even_left);
            even_left -= on_even;
            sum += on_even * reconstruct(q, tent, even, du, dv) +
                   (x.weight * y.weight - on_even) * reconstruct(q, tent, odd, du, dv);
        }
    return sum;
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

static void check_method(graze_method method, rng *random, uint32_t round, int *pixels_judged) {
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
        int pixels_judged = 0;
        for (uint32_t round = 0; round < TEXTURES; round++)
            check_method(method, &random, round, &pixels_judged);
        assert_true(pixels_judged > 0.9 * TEXTURES * PIXELS_A_TEXTURE);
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
