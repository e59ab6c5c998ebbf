/* The model as a whole: its limits, its cameras, and what the user must be told of it. */
#include "builder_state.h"

model_builder *builder_new(const char *path, const model_options *options) {
    model_builder *builder = g_new(model_builder, 1);
    *builder = (model_builder){
        .path = path,
        .options = *options,
        .model = mesh_new(),
        .textures = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .alpha_textures = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .masks = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .roles = g_ptr_array_new_with_free_func(g_free),
        .mapped_objects = g_array_new(FALSE, FALSE, sizeof(guint))};
    start_images(builder);
    return builder;
}

const char *model_path(const model_builder *builder) {
    return builder->path;
}

bool only_lists_images(const model_builder *builder) {
    return builder->options.only_lists_images;
}

void require_room(const model_builder *builder, uint64_t triangles, uint64_t objects) {
    if (triangles > MAX_TRIANGLES - builder->model->vertices->len / 3)
        fail("%s: with every instance counted, it is past the limit of %d triangles", builder->path,
             MAX_TRIANGLES);
    if (objects > MAX_OBJECTS - builder->model->objects->len)
        fail("%s: with every instance counted, it is past the limit of %d objects", builder->path,
             MAX_OBJECTS);
    /* Sorting holds the vertices twice. */
    require_memory(triangles * 2 * sizeof(graze_plugin_vertex[3]), builder->path);
}

static const char *lasting_name(const char *name) {
    g_autofree char *label = name && *name ? label_of_text(name) : NULL;
    return g_intern_string(label);
}

void add_camera(model_builder *builder, const file_camera *camera) {
    file_camera kept = *camera;
    kept.name = lasting_name(camera->name);
    kept.node_name = lasting_name(camera->node_name);
    g_array_append_val(builder->model->cameras, kept);
}

static void give_every_face_a_stand_in(model_builder *builder) {
    int32_t texture = mesh_add_plain_texture(builder->model, stand_in_image(NULL));
    for (guint i = 0; i < builder->mapped_objects->len; i++) {
        mesh_object *object =
            object_at(builder->model, g_array_index(builder->mapped_objects, guint, i));
        object->texture = texture;
        object->surface = (opacity){0};
    }
}

static void check_maps(model_builder *builder) {
    const model_options *options = &builder->options;
    const char *shown = options->shown_role ? options->shown_role : BASE_COLOR;
    guint place;
    bool has_shown = g_ptr_array_find_with_equal_func(builder->roles, shown, g_str_equal, &place);
    if (has_shown)
        g_ptr_array_remove_index(builder->roles, place);
    g_autofree char *others = join_names(builder->roles, ", ");
    if (options->shown_role && !has_shown)
        fail("--map: %s has no %s map%s%s", builder->path, shown, *others ? ", only " : "", others);
    if (options->replaces_textures)
        return;
    if (builder->model->textures->len == 0) {
        give_every_face_a_stand_in(builder);
        warn("%s: no face with UVs has a %s texture; the built-in checker stands in, or give "
             "--texture",
             builder->path, options->shown_role ? shown : "colour");
    }
    if (*others && !options->has_every_map)
        warn("%s: one map is sampled, and --map chooses; it also has %s", builder->path, others);
}

/* Then a float cannot place a vertex to a thousandth of the model's size. */
static void note_coarse_positions(const model_builder *builder) {
    const sphere *bounds = &builder->model->bounds;
    if (!builder->has_finer_than_floats && length_of(bounds->centre) > 0x1p14 * bounds->radius)
        warn("%s: it lies %.3g from the origin, where the precision of floats may have moved its "
             "vertices; store them about a nearer origin",
             builder->path, length_of(bounds->centre));
}

mesh *builder_finish(model_builder *builder) {
    const char *path = builder->path;
    if (builder->with_uvs == 0)
        fail("%s: %s", path,
             builder->without_uvs ? "no face has texture coordinates (UVs)"
                                  : "it has no triangle with an area");
    check_maps(builder);
    if (builder->without_uvs)
        warn("%s: %zu triangles have no UVs; they only hide others", path, builder->without_uvs);
    if (builder->bad_triangles)
        warn("%s: skipped %zu degenerate triangles", path, builder->bad_triangles);
    mesh *model = builder->model;
    mesh_finish(model);
    note_coarse_positions(builder);
    builder_free(builder);
    return model;
}

void builder_free(model_builder *builder) {
    finish_images(builder);
    g_hash_table_unref(builder->textures);
    g_hash_table_unref(builder->alpha_textures);
    g_hash_table_unref(builder->masks);
    g_ptr_array_unref(builder->roles);
    g_array_unref(builder->mapped_objects);
    g_free(builder);
}
