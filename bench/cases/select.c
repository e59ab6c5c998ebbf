#include "select.h"

#include "inputs.h"
#include "names.h"
#include "scene/directions.h"
#include "workload/settling.h"

typedef struct lister {
    const selection *wanted;
    case_list *list;
    GHashTable *names;
    GPtrArray *obstacles;
    case_set set;
    uint32_t group;
    bool adds_dense; /* where the rows say so */
} lister;

/* What a row of the tables comes to on one input. */
typedef struct case_family {
    const bench_input *input;
    const contender_list *contenders;
    const GArray *backends, *threads;
    bool is_asked_for;
    uint32_t least_dense_n; /* if not 0, it has only the filters' dense twins */
} case_family;

texture_request with_kernel(texture_request request, const mip_kernel *kernel) {
    request.desc.kernel = kernel->kind;
    request.desc.weight_count = kernel->weight_count;
    request.desc.weights = kernel->weight_count ? kernel->weights : NULL;
    return request;
}

/* A pattern may end where the name does, or before its reference. */
static bool is_selected(const lister *self, const char *name, size_t before_reference) {
    for (size_t i = 0; i < self->wanted->patterns->len; i++) {
        const GRegex *pattern = self->wanted->patterns->pdata[i];
        if (!g_regex_match_full(pattern, name, (gssize)before_reference, 0, 0, NULL, NULL) &&
            !(name[before_reference] && g_regex_match(pattern, name, 0, NULL)))
            return false;
    }
    return true;
}

static void add_case(lister *self, const bench_case *candidate, bool is_asked_for) {
    const bench_contender *contender = candidate->config.contender;
    bench_case *item = g_memdup2(candidate, sizeof *candidate);
    size_t before_reference = name_case(item);
    bool is_wanted = is_selected(self, item->name, before_reference);
    char *obstacle = is_wanted ? find_obstacle(&item->config, item->input) : NULL;
    const bench_case *twin = g_hash_table_lookup(self->names, item->name);
    if (twin && twin->config.contender != contender)
        fail("two plug-in entries are both named '%s'; use `%s pair` to compare two builds",
             contender->entry.name, program_name());
    if (is_wanted && !obstacle && !twin) {
        g_hash_table_insert(self->names, item->name, item);
        g_ptr_array_add(self->list->cases, item);
        return;
    }
    if (obstacle && is_asked_for)
        add_name_once(self->obstacles, obstacle);
    g_free(obstacle);
    bench_case_free(item);
}

static void add_references(lister *self, const case_family *family, run_config config) {
    bench_case item = {.config = config, .input = family->input};
    for (int kind = 0; kind < REFERENCE_KINDS; kind++) {
        item.weighting = (reference)kind;
        if (has_reference(&item) ? self->wanted->references[kind] : kind == REFERENCE_BOX)
            add_case(self, &item, family->is_asked_for);
    }
}

static void add_executions(lister *self, const case_family *family, run_config config) {
    const bench_contender *contender = config.contender;
    bool has_backends = has_trait(contender, HAS_BACKENDS);
    for (size_t b = 0; b < (has_backends ? family->backends->len : 1); b++) {
        config.backend =
            has_backends ? g_array_index(family->backends, uint32_t, b) : GRAZE_BACKEND_GOLDEN;
        bool is_scalar = has_backends && config.backend == GRAZE_BACKEND_GOLDEN;
        bool is_serial = !takes_threads(contender) ||
                         (is_scalar && !(self->wanted->backends && self->wanted->threads));
        if (is_scalar && has_trait(contender, HAS_SLOW_GOLDEN) && !self->wanted->backends &&
            family->backends->len > 1)
            continue;
        for (size_t t = 0; t < (is_serial ? 1 : family->threads->len); t++) {
            config.threads = is_serial ? 1 : g_array_index(family->threads, uint32_t, t);
            add_references(self, family, config);
        }
    }
}

static bool is_listed(const bench_contender *contender, const contender_list *list) {
    if (contender->plugin)
        return list->plugins == ALL_PLUGINS ||
               (list->plugins == LIBRARY_PLUGINS && contender->sample_quad_batches);
    g_autofree char *spaced = g_strdup_printf(" %s/%s ", contender->family, contender->entry.name);
    return !list->built_in || strstr(list->built_in, spaced);
}

/* Where the fast layout would change nothing, the compact one stands in for it. */
static void add_layouts(lister *self, const case_family *family, run_config config) {
    const GArray *asked = self->wanted->layouts;
    const contender_list *in_both = family->contenders->in_both_layouts;
    bool has_fast = has_fast_layout(&family->input->desc) && takes_layout(config.contender);
    bool takes_both = in_both && is_listed(config.contender, in_both);
    for (uint32_t i = 0; i < (asked ? asked->len : takes_both ? LAYOUT_KINDS : 1); i++) {
        config.layout = !has_fast ? GRAZE_LAYOUT_COMPACT
                        : asked   ? g_array_index(asked, uint32_t, i)
                                  : i;
        add_executions(self, family, config);
    }
}

/* A file's levels are not built, and are worth a row of their own only to what reads them. */
static bool suits_input(const lister *self, const bench_contender *contender,
                        const bench_input *input) {
    if (contender->role == ROLE_BUILDER)
        return !input->scene && has_trait(contender, COPIES_FILE) == input->has_file_levels;
    bool reads_mip_levels = contender->role == ROLE_SAMPLER &&
                            contender->entry.pyramid == GRAZE_PYRAMID_MIP &&
                            !has_trait(contender, IS_YARDSTICK);
    return input->scene &&
           (!input->has_file_levels || self->wanted->has_kernels || reads_mip_levels);
}

static bool suits_pyramid(const lister *self, const case_family *family,
                          const bench_contender *contender) {
    bool has_twin = has_trait(contender, HAS_PYRAMID_TWIN);
    if (family->least_dense_n)
        return has_twin && is_dense(contender) && contender->role == ROLE_SAMPLER;
    uint32_t asked = self->wanted->pyramids;
    return !has_twin || (asked ? asked >> contender->entry.pyramid & 1 : !is_dense(contender));
}

static void add_contenders(lister *self, const case_family *family, uint32_t batch, uv_source uv) {
    GArray *contenders = self->wanted->contenders;
    for (size_t i = 0; i < contenders->len; i++) {
        const bench_contender *contender = &g_array_index(contenders, bench_contender, i);
        if (!is_listed(contender, family->contenders) || !suits_pyramid(self, family, contender) ||
            !suits_input(self, contender, family->input))
            continue;
        run_config config = {.contender = contender, .batch = batch, .uv = uv};
        set_bias(&config, self->wanted->lod_bias);
        if (needs_plane(contender) && uv == UV_ARRAYS && !batch && !self->wanted->has_uv)
            config.uv = UV_PLANE;
        bool has_every_n = family->contenders->every_n && takes_n(contender) &&
                           contender->role != ROLE_LEVEL_COUNTER;
        for (uint32_t n = has_every_n ? MAX(1, family->least_dense_n) : GRAZE_MAX_N;
             n <= GRAZE_MAX_N; n *= 2) {
            config.n = takes_n(contender) ? n : 0;
            add_layouts(self, family, config);
        }
    }
}

static void add_calls(lister *self, const case_family *family, const case_row *row) {
    const GArray *given = row->is_called_as_given ? self->wanted->batches : NULL;
    uv_source uv = row->is_called_as_given ? self->wanted->uv : row->uv;
    if (!given && !row->batches[0])
        add_contenders(self, family, 0, uv);
    for (size_t i = 0; given && i < given->len; i++)
        add_contenders(self, family, g_array_index(given, uint32_t, i), uv);
    for (size_t i = 0; i < G_N_ELEMENTS(row->batches) && row->batches[i]; i++)
        add_contenders(self, family, row->batches[i], uv);
}

static bool has_peer_with_own_uvs(const selection *wanted) {
    for (size_t i = 0; i < wanted->contenders->len; i++) {
        const bench_contender *contender = &g_array_index(wanted->contenders, bench_contender, i);
        if (contender->entry.draw || needs_plane(contender))
            return true;
    }
    return false;
}

static GArray *list_of(uint32_t value) {
    return g_array_append_val(g_array_new(FALSE, FALSE, sizeof value), value);
}

static GArray *backends_of(const lister *self, bool is_brief) {
    if (self->wanted->backends)
        return g_array_ref(self->wanted->backends);
    if (is_brief)
        return list_of(graze_backend_best());
    GArray *backends = list_of(GRAZE_BACKEND_GOLDEN);
    for (uint32_t backend = GRAZE_BACKEND_GOLDEN + 1; graze_backend_name(backend); backend++)
        if (self->set == SET_FULL ? graze_backend_available(backend)
                                  : backend == graze_backend_best())
            g_array_append_val(backends, backend);
    return backends;
}

static GArray *threads_of(const lister *self, bool is_brief) {
    if (self->wanted->threads)
        return g_array_ref(self->wanted->threads);
    GArray *threads = list_of(1);
    if (!is_brief && self->set != SET_GATE)
        g_array_append_val(threads, self->wanted->most_threads);
    return threads;
}

static void add_family(lister *self, const case_row *row, const bench_input *input,
                       uint32_t least_dense_n) {
    const selection *wanted = self->wanted;
    bool is_brief = row->is_brief || (least_dense_n && self->set & (SET_QUICK | SET_DEFAULT));
    g_autoptr(GArray) backends = backends_of(self, is_brief);
    g_autoptr(GArray) threads = threads_of(self, is_brief);
    case_family family = {
        input,        row->contenders, backends, threads, row->is_asked_for && !least_dense_n,
        least_dense_n};
    add_calls(self, &family, row);
    if (!row->with_plane_uvs || !has_peer_with_own_uvs(wanted) || wanted->uv != UV_ARRAYS ||
        wanted->batches || (row->plane_uvs_need_srgb && !has_fast_layout(&input->desc)))
        return;
    g_autoptr(GArray) best = list_of(g_array_index(backends, uint32_t, backends->len - 1));
    add_contenders(self,
                   &(case_family){input, row->with_plane_uvs, best, threads, false, least_dense_n},
                   0, UV_PLANE);
}

static void add_row_on(lister *self, const case_row *row, const bench_input *input) {
    add_family(self, row, input, 0);
    if (row->least_dense_n && self->adds_dense)
        add_family(self, row, input, row->least_dense_n);
}

/* A texture on a scene, or with a NULL scene its builds. */
typedef struct input_specs {
    const char *texture, *scene;
} input_specs;

/* With the flags' settings. `first` is the same under the first kernel, unless this is that. */
static bench_input *add_given_input(lister *self, input_specs specs, const mip_kernel *kernel,
                                    const bench_input *first) {
    const selection *wanted = self->wanted;
    const texture_request request = with_kernel(wanted->request, kernel);
    bench_input *input =
        add_input(wanted, self->list, self->group, specs.texture, specs.scene, &request, false);
    input->has_file_levels = kernel->is_file;
    input->first_kernel = first ? first : input;
    return input;
}

/* NULL where the texture has no such variant. */
static const bench_input *add_variant_input(lister *self, input_specs specs,
                                            const variant *varied) {
    const selection *wanted = self->wanted;
    const graze_texture_desc *desc = &varied->desc;
    return add_input(
        wanted, self->list, self->group,
        varied->texture && !wanted->textures ? varied->texture : specs.texture, specs.scene,
        &(texture_request){*desc, desc->format, desc->color, false, wanted->request.rule}, true);
}

static void add_row(lister *self, const case_row *row, input_specs specs,
                    const bench_input *input) {
    if (row->on_file_levels) {
        if (brings_levels(input->scene, input->texture))
            add_row_on(self, row,
                       add_given_input(self, specs, &(mip_kernel){.is_file = true}, input));
    } else if (row->variants) {
        for (size_t i = 0; i < row->variant_count; i++) {
            const bench_input *varied = add_variant_input(self, specs, &row->variants[i]);
            if (varied)
                add_row_on(self, row, varied);
        }
    } else {
        add_row_on(self, row, input);
    }
}

/* `facts` are those of sets.h that hold so far. */
static void add_group(lister *self, const input_row *inputs, input_specs specs, uint32_t facts) {
    const GArray *kernels = self->wanted->kernels;
    const bench_input *first = NULL;
    for (size_t k = 0; k < kernels->len && !(facts & inputs->unless); k++, facts |= LATER_KERNEL) {
        bench_input *input =
            add_given_input(self, specs, &g_array_index(kernels, mip_kernel, k), first);
        first = input->first_kernel;
        input->too_large_for_truth = inputs->too_large_for_truth;
        if (inputs->viewport.width)
            input->viewport = inputs->viewport;
        if (self->wanted->textures || !input->texture)
            facts |= FIXED_TEXTURE;
        for (const case_row *row = inputs->cases; row < inputs->cases + inputs->case_count; row++)
            if (row->sets & self->set && !(row->unless & facts))
                add_row(self, row, specs, input);
    }
    self->group += first != NULL;
}

static const char *scene_at(const lister *self, const input_row *inputs, size_t index) {
    char **given = self->list->sources->given_scenes;
    return given                     ? given[index]
           : inputs->has_every_scene ? builtin_scene_name(index)
                                     : inputs->scenes[index];
}

static void add_inputs(lister *self, const input_row *inputs, uint32_t facts) {
    char **given = self->list->sources->given_textures;
    const char *const *textures = given ? (const char *const *)given : inputs->textures;
    bool are_builds = !inputs->scenes[0] && !inputs->has_every_scene;
    for (size_t t = 0; textures[t]; t++) {
        if (given && get_texture(self->list->sources, textures[t])->is_cube != inputs->has_cubes)
            continue;
        if (are_builds)
            add_group(self, inputs, (input_specs){textures[t], NULL}, facts);
        uint32_t later = 0;
        for (size_t s = 0; !are_builds && scene_at(self, inputs, s); s++) {
            const char *scene = scene_at(self, inputs, s);
            if ((find_direction_scene(scene) != GRAZE_PLUGIN_NO_DIRECTIONS) != inputs->has_cubes)
                continue;
            add_group(self, inputs, (input_specs){textures[t], scene}, facts | later);
            later = LATER_SCENE;
        }
        facts |= LATER_TEXTURE;
    }
}

static bool has_given_cube(input_sources *sources) {
    bool has_one = false;
    for (char **spec = sources->given_textures; spec && *spec; spec++)
        has_one |= get_texture(sources, *spec)->is_cube;
    for (char **spec = sources->given_scenes; spec && *spec; spec++)
        has_one |= find_direction_scene(*spec) != GRAZE_PLUGIN_NO_DIRECTIONS;
    return has_one;
}

/* Fails if no given texture suits any given scene, as the run would be of builds alone. */
static void note_mismatches(input_sources *sources) {
    g_autoptr(GPtrArray) reasons = g_ptr_array_new_with_free_func(g_free);
    bool has_match = false;
    for (char **texture = sources->given_textures; texture && *texture; texture++)
        for (char **scene = sources->given_scenes; scene && *scene; scene++) {
            g_autofree char *reason =
                find_mismatch(get_scene(sources, *scene), get_texture(sources, *texture));
            has_match |= !reason;
            if (reason)
                add_name_once(reasons, reason);
        }
    if (reasons->len && !has_match)
        fail("%s", (char *)reasons->pdata[0]);
    for (size_t i = 0; i < reasons->len; i++)
        warn("%s, so those cases are left out", (char *)reasons->pdata[i]);
}

static void add_set(lister *self, case_set set, bool is_short) {
    const selection *wanted = self->wanted;
    uint32_t facts = (wanted->textures ? GIVEN_TEXTURE : 0) | (wanted->scenes ? GIVEN_SCENE : 0) |
                     (wanted->viewport.width ? GIVEN_SIZE : 0) |
                     (wanted->has_kernels ? GIVEN_KERNEL : 0) |
                     (wanted->has_settings ? GIVEN_SETTING : 0) |
                     (wanted->batches || wanted->has_uv ? GIVEN_CALL : 0);
    if (!has_given_cube(self->list->sources))
        facts |= NO_CUBE_GIVEN;
    if (is_short)
        facts |= SHORT_RUN | (wanted->textures ? SHORT_RUN_OF_GIVEN_TEXTURE : 0);
    self->set = set;
    self->adds_dense = !wanted->pyramids && !(is_short && facts & GIVEN_ANY);
    for (size_t i = 0; i < INPUT_ROW_COUNT; i++)
        if (INPUT_ROWS[i].sets & set)
            add_inputs(self, &INPUT_ROWS[i], facts);
}

static bool found_nothing(const lister *self) {
    return self->list->cases->len == 0 && self->obstacles->len == 0;
}

case_list *select_cases(const selection *wanted) {
    case_list *list = g_new(case_list, 1);
    *list = (case_list){.cases = g_ptr_array_new_with_free_func((GDestroyNotify)bench_case_free),
                        .inputs = g_ptr_array_new_with_free_func(g_free),
                        .sources =
                            input_sources_new(wanted->textures, wanted->scenes, &wanted->models)};
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) obstacles = g_ptr_array_new_with_free_func(g_free);
    lister self = {.wanted = wanted, .list = list, .names = names, .obstacles = obstacles};
    note_mismatches(list->sources);
    /* A filter that names a case outside the set still finds it. */
    add_set(&self, wanted->set, wanted->set & (SET_QUICK | SET_DEFAULT));
    if (found_nothing(&self))
        add_set(&self, wanted->set, false);
    if (found_nothing(&self))
        add_set(&self, SET_FULL, false);
    if (found_nothing(&self))
        fail("no case matches the filter '%s'; --list shows their names",
             wanted->patterns->len ? g_regex_get_pattern(wanted->patterns->pdata[0]) : "");
    if (list->cases->len == 0)
        fail("no case is left to run: %s", join_names(obstacles, "; "));
    for (size_t i = 0; i < obstacles->len; i++)
        warn("%s, so those cases are left out", (char *)obstacles->pdata[i]);
    note_unused_flags(wanted, list);
    return list;
}

void case_list_free(case_list *list) {
    g_ptr_array_unref(list->cases);
    g_ptr_array_unref(list->inputs);
    input_sources_free(list->sources);
    g_free(list);
}
