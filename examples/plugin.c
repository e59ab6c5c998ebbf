/* A sampler for `bench` to judge: the nearest texel of the nearest mip level.
 *
 *   cc -O2 -shared -fPIC -Iinclude examples/plugin.c -o mine.so -lm
 *   bench --plugin=./mine.so --filter=aniso */
#include <graze/plugin.h>

#include <math.h>
#include <string.h>

static size_t texel_index(float coordinate, uint32_t side) {
    return (size_t)fminf(fmaxf(coordinate - floorf(coordinate), 0) * (float)side, (float)side - 1);
}

static const char *sample(void *state, const graze_coordinates *at, size_t count, void *pixels) {
    const graze_plugin_job *job = state;
    uint32_t width = job->texture->width, height = job->texture->height;
    for (size_t i = 0; i < count; i++) {
        float along_x = hypotf(at->dudx[i] * (float)width, at->dvdx[i] * (float)height);
        float along_y = hypotf(at->dudy[i] * (float)width, at->dvdy[i] * (float)height);
        float lod = fmaxf(log2f(fmaxf(along_x, along_y)) + 0.5f, 0);
        uint32_t level = (uint32_t)fminf(lod, (float)job->level_count - 1);
        size_t x = texel_index(at->u[i], width >> level ? width >> level : 1);
        size_t y = texel_index(at->v[i], height >> level ? height >> level : 1);
        const char *row = (const char *)job->levels[level].data + y * job->levels[level].stride;
        memcpy((char *)pixels + 4 * i, row + 4 * x, 4);
    }
    return NULL;
}

const graze_plugin *graze_get_plugin(void) {
    static const graze_plugin_entry entry = {
        .name = "example", .flags = GRAZE_PLUGIN_THREADS, .sample = sample};
    static const graze_plugin plugin = {GRAZE_PLUGIN_VERSION, 1, &entry};
    return &plugin;
}
