#include "settings.h"

#include "run/topology.h"
#include "support/text_file.h"

#include <math.h>

/* Reads NAME or NAME:DETAIL, where only the choice `detailed` takes a detail. */
static int parse_detailed_choice(const char *flag, const char *text, const char *const *names,
                                 int detailed, const char **detail) {
    const char *colon = strchr(text, ':');
    g_autofree char *name = g_strndup(text, colon ? (size_t)(colon - text) : strlen(text));
    int choice = parse_choice(flag, name, names);
    if (colon && choice != detailed)
        fail("%s: nothing may follow '%s'", flag, name);
    *detail = colon ? colon + 1 : NULL;
    return choice;
}

/* Every value of a flag that may be repeated, or be a list. A comma before a number belongs to its
 * item, as in weights:1,2,1. */
static char **list_items(char **values) {
    g_autoptr(GStrvBuilder) items = g_strv_builder_new();
    for (char **value = values; *value; value++) {
        g_auto(GStrv) parts =
            g_regex_split_simple(",\\s*(?=[a-z])(?!inf|nan)", *value, G_REGEX_RAW, 0);
        g_strv_builder_addv(items, **value ? (const char **)parts : (const char *[]){"", NULL});
    }
    return g_strv_builder_end(items);
}

static graze_wrap read_wrap_mode(const char *text, uint16_t border[4]) {
    const char *colour;
    graze_wrap mode = parse_detailed_choice("--wrap", text, WRAP_NAMES, GRAZE_WRAP_BORDER, &colour);
    if (!colour)
        return mode;
    g_auto(GStrv) codes = g_strsplit(colour, ",", -1);
    if (g_strv_length(codes) != 4)
        fail("--wrap: a border colour is R,G,B,A, each from 0 to 255");
    for (int c = 0; c < 4; c++)
        border[c] = (uint16_t)parse_count("--wrap", codes[c], 0, 255);
    return mode;
}

static void read_wrap(char *text, graze_texture_desc *desc) {
    g_auto(GStrv) modes = list_items((char *[]){text, NULL});
    if (g_strv_length(modes) > 2)
        fail("--wrap: '%s' has more than a mode for u and one for v", text);
    if (modes[1] && strchr(modes[0], ':') && strchr(modes[1], ':') &&
        !g_str_equal(modes[0], modes[1]))
        fail("--wrap: a texture has one border colour, and '%s' gives two", text);
    desc->wrap_u = read_wrap_mode(modes[0], desc->border);
    desc->wrap_v = modes[1] ? read_wrap_mode(modes[1], desc->border) : desc->wrap_u;
}

static bool names_a_color(const flags *given) {
    return given->color && !g_str_equal(given->color, "named");
}

static mip_kernel read_kernel(const char *text) {
    const char *list;
    int choice = parse_detailed_choice("--kernel", text, KERNEL_NAMES, GRAZE_KERNEL_CUSTOM, &list);
    if (choice == KERNEL_FILE)
        return (mip_kernel){.is_file = true};
    mip_kernel kernel = {.kind = choice};
    if (kernel.kind != GRAZE_KERNEL_CUSTOM)
        return kernel;
    double values[GRAZE_MAX_WEIGHTS];
    kernel.weight_count =
        (uint32_t)parse_numbers("--kernel=weights", list ? list : "", values, 1, GRAZE_MAX_WEIGHTS);
    for (size_t i = 0; i < kernel.weight_count; i++)
        kernel.weights[i] = (float)values[i];
    texture_request probe =
        with_kernel((texture_request){.desc = {.width = 2, .height = 2}}, &kernel);
    require_ok(graze_get_layout(&probe.desc, &(graze_layout){0}), "--kernel");
    return kernel;
}

static GArray *read_kernels(char **values) {
    GArray *kernels = g_array_new(FALSE, FALSE, sizeof(mip_kernel));
    g_auto(GStrv) items = list_items(values ? values : (char *[]){"box", NULL});
    for (char **item = items; *item; item++) {
        mip_kernel kernel = read_kernel(*item);
        g_array_append_val(kernels, kernel);
    }
    return kernels;
}

/* For a command that takes one. The caller frees it. */
static char *last_item(const char *name, char **values) {
    g_auto(GStrv) items = list_items(values);
    char **last = items;
    for (; last[1]; last++)
        note_repeated_flag(name, last[0], last[1]);
    return g_strdup(*last);
}

static void read_references(char **values, bool chosen[REFERENCE_KINDS]) {
    g_auto(GStrv) items = list_items(values ? values : (char *[]){"box", NULL});
    for (char **item = items; *item; item++)
        chosen[parse_choice("--reference", *item, REFERENCE_NAMES)] = true;
}

/* The first of `names` is the default. */
static int last_choice(const char *flag, char **values, const char *const *names) {
    g_autofree char *name = values ? last_item(flag + strlen("--"), values) : NULL;
    return name ? parse_choice(flag, name, names) : 0;
}

const mip_kernel *last_kernel(const flags *given) {
    static mip_kernel kernel;
    g_autofree char *text = given->kernels ? last_item("kernel", given->kernels) : NULL;
    kernel = read_kernel(text ? text : "box");
    return &kernel;
}

reference last_reference(const flags *given) {
    return last_choice("--reference", given->references, REFERENCE_NAMES);
}

graze_texel_layout last_layout(const flags *given) {
    return last_choice("--layout", given->layouts, LAYOUT_NAMES);
}

/* A filter that needs a ripmap, or no pyramid, has no choice. */
static graze_pyramid read_pyramid(const char *text) {
    const char *names[] = {PYRAMIDS[GRAZE_PYRAMID_MIP].name, PYRAMIDS[GRAZE_PYRAMID_DENSE].name,
                           NULL};
    return parse_choice("--pyramid", text, names) ? GRAZE_PYRAMID_DENSE : GRAZE_PYRAMID_MIP;
}

static uint32_t read_pyramids(char **values) {
    g_auto(GStrv) items = values ? list_items(values) : NULL;
    uint32_t chosen = 0;
    for (char **item = items; item && *item; item++)
        chosen |= 1U << read_pyramid(*item);
    return chosen;
}

graze_pyramid last_pyramid(const flags *given) {
    g_autofree char *name = given->pyramids ? last_item("pyramid", given->pyramids) : NULL;
    return name ? read_pyramid(name) : GRAZE_PYRAMID_MIP;
}

static float read_bias(const char *text) {
    double bias = 0;
    if (text)
        parse_numbers("--lod-bias", text, &bias, 1, 1);
    if (fabs(bias) > GRAZE_MAX_MIP_LEVELS)
        fail("--lod-bias: '%s' is not from -%d to %d levels", text, GRAZE_MAX_MIP_LEVELS,
             GRAZE_MAX_MIP_LEVELS);
    return (float)bias;
}

static float read_cutoff(const char *number) {
    double cutoff = 0.5;
    if (number)
        parse_numbers("--alpha", number, &cutoff, 1, 1);
    if (!((float)cutoff > 0 && cutoff <= 1))
        fail("--alpha: the cut-off must be above 0, and at most 1");
    return (float)cutoff;
}

static void read_alpha(char *text, graze_texture_desc *desc) {
    enum { INDEPENDENT, WEIGHTED, PREMULTIPLY, COVERAGE };
    static const char *const PARTS[] = {"independent", "weighted", "premultiply", "coverage", NULL};
    static const graze_alpha MODES[][2] = {
        [INDEPENDENT] = {GRAZE_ALPHA_INDEPENDENT, GRAZE_ALPHA_COVERAGE},
        [WEIGHTED] = {GRAZE_ALPHA_WEIGHTED, GRAZE_ALPHA_WEIGHTED_COVERAGE},
        [PREMULTIPLY] = {GRAZE_ALPHA_PREMULTIPLIED, GRAZE_ALPHA_PREMULTIPLIED_COVERAGE}};
    g_auto(GStrv) items = list_items((char *[]){text, NULL});
    int colours = INDEPENDENT;
    bool is_given[2] = {false, false}; /* a mode for colours, and coverage */
    for (char **item = items; *item; item++) {
        const char *number;
        int part = parse_detailed_choice("--alpha", *item, PARTS, COVERAGE, &number);
        if (is_given[part == COVERAGE])
            fail("--alpha: '%s' cannot work; give one of independent, weighted and premultiply, "
                 "with or without one coverage:CUTOFF",
                 text);
        is_given[part == COVERAGE] = true;
        if (part == COVERAGE)
            desc->alpha_cutoff = read_cutoff(number);
        else
            colours = part;
    }
    desc->alpha = MODES[colours][is_given[1]];
}

texture_request request_but_kernel(const flags *given, graze_wrap default_wrap) {
    graze_texture_desc desc = {
        .wrap_u = default_wrap,
        .wrap_v = default_wrap,
        .color = names_a_color(given) ? parse_choice("--color", given->color, COLOR_NAMES) : 0,
        .format = given->format ? parse_choice("--format", given->format, FORMAT_NAMES) : 0,
        .rounding =
            given->rounding ? parse_choice("--rounding", given->rounding, ROUNDING_NAMES) : 0};
    if (given->wrap)
        read_wrap(given->wrap, &desc);
    if (given->alpha)
        read_alpha(given->alpha, &desc);
    if (desc.color == GRAZE_COLOR_NORMAL && channel_count(desc.format) < 2)
        fail("--color=normal needs two channels or more, and --format=%s has one", given->format);
    if (desc.color == GRAZE_COLOR_NORMAL && is_premultiplying(desc.alpha))
        fail("--color=normal cannot go with --alpha=premultiply, which would change the vectors; "
             "try --alpha=weighted");
    return (texture_request){desc, given->format, names_a_color(given), given->alpha,
                             given->color && !names_a_color(given) ? COLOR_AS_NAMED
                                                                   : COLOR_BY_EVIDENCE};
}

static vec3 read_vector(const char *flag, const char *text) {
    double parts[] = {NAN, NAN, NAN};
    if (text)
        parse_numbers(flag, text, parts, 3, 3);
    return (vec3){parts[0], parts[1], parts[2]};
}

static camera_flags camera_settings(const flags *given) {
    camera_flags camera = {given->camera, read_vector("--eye", given->eye),
                           read_vector("--look-at", given->look_at), read_vector("--up", given->up),
                           0};
    if (length_of(camera.up) == 0)
        fail("--up has no direction");
    if (given->fov && parse_numbers("--fov", given->fov, &camera.fov, 1, 1) &&
        !(camera.fov > 0 && camera.fov < 180))
        fail("--fov must be above 0 and below 180 degrees");
    return camera;
}

bench_viewport frame_size(const flags *given, uint32_t default_width, uint32_t default_height) {
    bench_viewport viewport = {.width = default_width, .height = default_height};
    if (given->size)
        parse_size("--size", given->size, MAX_FRAME_SIDE, &viewport.width, &viewport.height);
    return viewport;
}

static void add_backends(GArray *list, const char *name) {
    bool is_known = false;
    for (uint32_t backend = GRAZE_BACKEND_GOLDEN; graze_backend_name(backend); backend++) {
        bool is_named = g_str_equal(name, graze_backend_name(backend));
        if (is_named && !graze_backend_available(backend))
            fail("--isa: this CPU lacks the %s back end", name);
        if (is_named || (g_str_equal(name, "all") && graze_backend_available(backend)) ||
            (g_str_equal(name, "best") && backend == graze_backend_best())) {
            g_array_append_val(list, backend);
            is_known = true;
        }
    }
    if (!is_known)
        fail("--isa: '%s' is not one of %s, best, all", name, backend_names());
}

static void add_threads(GArray *list, const char *text) {
    uint32_t count = g_str_equal(text, "all")
                         ? get_topology()->threads
                         : parse_count("--threads", text, 1, GRAZE_MAX_THREADS);
    g_array_append_val(list, count);
}

static void add_batch(GArray *list, const char *text) {
    uint32_t count = parse_count("--batch", text, 1, MAX_FRAME_SIDE);
    g_array_append_val(list, count);
}

static int ascending(const void *a, const void *b) {
    return (int)*(const uint32_t *)a - (int)*(const uint32_t *)b;
}

static GArray *read_list(const char *text, void (*add)(GArray *, const char *)) {
    if (!text)
        return NULL;
    GArray *list = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_auto(GStrv) items = g_strsplit(*text ? text : ",", ",", -1);
    for (char **item = items; *item; item++)
        add(list, g_strstrip(*item));
    g_array_sort(list, ascending);
    return list;
}

static void add_layout(GArray *list, const char *text) {
    uint32_t layout = parse_choice("--layout", text, LAYOUT_NAMES);
    g_array_append_val(list, layout);
}

/* Counts that OpenMP would quietly cut down are left out, so that no row claims them. */
static GArray *read_threads(const char *text) {
    GArray *counts = read_list(text, add_threads);
    const topology *machine = get_topology();
    for (guint i = counts ? counts->len : 0; i-- > 0;) {
        uint32_t count = g_array_index(counts, uint32_t, i);
        if (count <= machine->thread_limit) {
            if (count > machine->threads)
                warn("%u threads will share the %u core%s that this process may use", count,
                     machine->threads, machine->threads == 1 ? "" : "s");
            break;
        }
        g_autofree char *cause = g_strdup_printf("%u threads cannot run, as OpenMP is limited to "
                                                 "%u by OMP_THREAD_LIMIT or OMP_MAX_ACTIVE_LEVELS",
                                                 count, machine->thread_limit);
        if (i == 0)
            fail("--threads: %s", cause);
        warn("%s, so those cases are left out", cause);
        g_array_remove_index(counts, i);
    }
    return counts;
}

void add_pattern(selection *wanted, const char *pattern) {
    GError *error = NULL;
    g_autofree char *text = g_utf8_make_valid(pattern, -1);
    GRegex *regex = g_regex_new(text, 0, 0, &error);
    if (!regex)
        fail("--filter: %s", error->message);
    g_ptr_array_add(wanted->patterns, regex);
}

selection selection_of(const flags *given, case_set default_set) {
    if (given->quick + given->full + given->gate > 1)
        fail("choose one of --quick, --full and --gate");
    g_autofree char *layouts = given->layouts ? g_strjoinv(",", given->layouts) : NULL;
    selection wanted = {.set = given->quick  ? SET_QUICK
                               : given->full ? SET_FULL
                               : given->gate ? SET_GATE
                                             : default_set,
                        .patterns = g_ptr_array_new_with_free_func((GDestroyNotify)g_regex_unref),
                        .textures = given->textures,
                        .scenes = given->scenes,
                        .viewport = frame_size(given, 0, 0),
                        .camera = camera_settings(given),
                        .backends = read_list(given->isa, add_backends),
                        .threads = read_threads(given->threads),
                        .most_threads = get_topology()->threads,
                        .batches = read_list(given->batch, add_batch),
                        .layouts = read_list(layouts, add_layout),
                        .pyramids = read_pyramids(given->pyramids),
                        .uv = given->uv ? parse_choice("--uv", given->uv, UV_NAMES) : UV_ARRAYS,
                        .request = request_but_kernel(given, GRAZE_WRAP_REPEAT),
                        .kernels = read_kernels(given->kernels),
                        .lod_bias = read_bias(given->lod_bias),
                        .has_uv = given->uv,
                        .has_kernels = given->kernels,
                        .has_settings = given->wrap || names_a_color(given) || given->format ||
                                        given->kernels || given->rounding || given->alpha};
    wanted.models = (model_options){.shown_role = given->map,
                                    .replaces_textures = given->textures,
                                    .has_wrap = given->wrap,
                                    .wrap_u = wanted.request.desc.wrap_u,
                                    .wrap_v = wanted.request.desc.wrap_v,
                                    .lod_bias = wanted.lod_bias};
    for (guint i = 0; wanted.uv == UV_QUADS && wanted.batches && i < wanted.batches->len; i++) {
        uint32_t batch = g_array_index(wanted.batches, uint32_t, i);
        if (batch % QUAD_PIXELS || batch > QUAD_PIXELS * MOST_QUADS_A_CALL)
            fail("with --uv=quads, --batch counts the pixels of whole quads, so it takes multiples "
                 "of 4 up to %d, not %u",
                 QUAD_PIXELS * MOST_QUADS_A_CALL, batch);
    }
    read_references(given->references, wanted.references);
    for (char **pattern = given->patterns; pattern && *pattern; pattern++)
        add_pattern(&wanted, *pattern);
    return wanted;
}

void selection_clear(selection *wanted) {
    g_ptr_array_unref(wanted->patterns);
    g_array_unref(wanted->kernels);
    g_clear_pointer(&wanted->backends, g_array_unref);
    g_clear_pointer(&wanted->threads, g_array_unref);
    g_clear_pointer(&wanted->batches, g_array_unref);
    g_clear_pointer(&wanted->layouts, g_array_unref);
    g_clear_pointer(&wanted->contenders, g_array_unref);
}

static bool is_named(const bench_case *item, void *names) {
    return g_hash_table_contains(names, item->name);
}

void keep_named_cases(const flags *given, case_list *list) {
    if (!given->cases)
        return;
    GError *error = NULL;
    g_autofree char *text = read_text_file(given->cases, &error);
    if (!text)
        fail("--cases: %s: %s", given->cases, error->message);
    g_auto(GStrv) lines = g_strsplit_set(text, "\r\n", -1);
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (char **line = lines; *line; line++)
        if (*g_strchug(*line))
            g_hash_table_add(names, *line);
    keep_cases(list, is_named, names);
    for (size_t i = 0; i < list->cases->len; i++)
        g_hash_table_remove(names, case_at(list, i)->name);
    GList *unknown = g_hash_table_get_keys(names);
    if (unknown)
        fail("--cases: the other flags select no case named %s", (char *)unknown->data);
    if (list->cases->len == 0)
        fail("--cases: %s is empty", given->cases);
}

const char *required_out(const flags *given, const char *what) {
    if (!given->out || !*given->out)
        fail("--out must name %s", what);
    return given->out;
}
