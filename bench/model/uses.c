#include "uses.h"

static map_content content_of(const model_map *map) {
    if (map->is_color)
        return CONTENT_COLOR;
    if (g_str_has_suffix(map->role, "normal"))
        return CONTENT_NORMALS;
    if (g_str_equal(map->role, "bump"))
        return CONTENT_BUMPS;
    bool is_known = !g_str_equal(map->role, "other") && !g_str_equal(map->role, "decal") &&
                    !g_str_equal(map->role, "lightmap") && !map->is_of_unknown_extension;
    return is_known ? CONTENT_DATA : CONTENT_UNKNOWN;
}

/* The role of a map that reads only the alpha of an image, and leaves its colours to another. */
static bool reads_alpha_alone(const model_map *map) {
    return !map->is_color && map->uses_alpha && !map->is_of_unknown_extension;
}

image_use use_of_map(const model_material *material, const model_map *map) {
    for (size_t i = 0; i < material->map_count && reads_alpha_alone(map); i++)
        if (material->maps[i].image == map->image && material->maps[i].is_color)
            return use_of_map(material, &material->maps[i]);
    image_use use = {.content = content_of(map)};
    if (!g_str_has_suffix(map->role, BASE_COLOR) || !map->uses_alpha)
        return use;
    use.alpha = GRAZE_ALPHA_WEIGHTED;
    float cutoff = material->cutoff / MAX(material->alpha, 1e-6f);
    if (material->is_alpha_tested && cutoff == 0)
        use.alpha = GRAZE_ALPHA_INDEPENDENT;
    else if (material->is_alpha_tested && cutoff <= 1)
        use = (image_use){CONTENT_COLOR, GRAZE_ALPHA_WEIGHTED_COVERAGE, cutoff};
    return use;
}
