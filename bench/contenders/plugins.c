#include "plugins.h"

#include "faults.h"
#include "support/input_files.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>

#define LINK_STATICALLY                                                                            \
    "link each build with its own libgraze.a in place of -lgraze, as in `cc -shared -fPIC "        \
    "mine.c PREFIX/lib/libgraze.a -fopenmp -lm -o mine.so`, or in CMake with graze::graze_static"

static char *find_plugin(const char *spec) {
    if (g_file_test(spec, G_FILE_TEST_IS_REGULAR))
        return g_canonicalize_filename(spec, NULL);
    if (strchr(spec, '/') || g_str_has_suffix(spec, ".so"))
        fail("plug-in '%s': no such file", spec);
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(program);
    char *path = g_strdup_printf("%s/../lib/graze/%s.so", folder, spec);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        fail("plug-in '%s': no such file, and none of that name was built. llvmpipe needs "
             "libegl-dev, libgl-dev and libopengl-dev; swiftshader and gpu need libvulkan-dev and "
             "glslang-tools; oiio needs libopenimageio-dev; libyuv needs libyuv-dev",
             spec);
    return path;
}

static bench_contender checked_contender(const char *spec, const graze_plugin_entry *entry) {
    if (!entry->name || !g_utf8_validate(entry->name, -1, NULL) ||
        !g_regex_match_simple("^[^/\\p{Cc}\\p{Zl}\\p{Zp}]+\\z", entry->name, 0, 0))
        fail("plug-in '%s': an entry's name must be one line of text, with no slash or control "
             "character",
             spec);
    if (!!entry->sample + !!entry->sample_frame + !!entry->draw + !!entry->build != 1)
        fail("plug-in '%s': '%s' needs exactly one of sample, sample_frame, draw and build", spec,
             entry->name);
    if (entry->draw && !entry->read)
        fail("plug-in '%s': '%s' draws, but has no read", spec, entry->name);
    if (entry->flags & GRAZE_PLUGIN_NEEDS_PLANE && !entry->sample_frame)
        fail("plug-in '%s': '%s' needs a plane, which only sample_frame is given", spec,
             entry->name);
    if ((unsigned)entry->pyramid >= PYRAMID_KINDS ||
        (entry->build && !PYRAMIDS[entry->pyramid].has_levels))
        fail("plug-in '%s': '%s' names no pyramid that it can use", spec, entry->name);
    if (entry->flags & GRAZE_PLUGIN_CUBE && entry->pyramid == GRAZE_PYRAMID_RIP)
        fail("plug-in '%s': '%s' declares GRAZE_PLUGIN_CUBE, but a cube map has no ripmap", spec,
             entry->name);
    uint32_t traits = (entry->create ? ONE_THREAD_COUNT : 0) | (entry->build ? 0 : IN_SWEEP);
    bench_contender contender = contender_of(*entry, "plug-in", traits);
    contender.plugin = spec;
    return contender;
}

static void *open_plugin(const char *spec) {
    g_autofree char *path = find_plugin(spec);
    note_plugin_file(path);
    enter_loading(spec);
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    leave_loading();
    if (!library) {
        const char *cause = dlerror();
        bool lacks_another = !g_str_has_prefix(cause, path) && strstr(cause, g_strerror(ENOENT));
        fail("plug-in '%s' cannot be loaded: %s%s", spec, cause,
             lacks_another ? "; install the package that has that library" : "");
    }
    return library;
}

/* NULL unless the plug-in has a driver to find. Fails if it found none. */
static const driver_facts *heed_driver(const char *spec, void *library) {
    const driver_facts *(*get_facts)(void) = dlsym(library, "graze_get_driver_facts");
    if (!get_facts)
        return NULL;
    const driver_facts *facts = get_facts();
    const char *said = facts->refusal ? facts->refusal : facts->note;
    g_autofree char *line = said ? label_of_text(said) : NULL;
    if (facts->refusal)
        fail("plug-in '%s': %s", spec, line);
    if (line)
        warn("plug-in '%s': %s", spec, line);
    if (facts->file)
        note_plugin_file(facts->file);
    return facts;
}

static GArray *list_entries(const char *spec, void *library) {
    const graze_plugin *(*get_plugin)(void) = dlsym(library, "graze_get_plugin");
    if (!get_plugin)
        fail("plug-in '%s' does not export graze_get_plugin", spec);
    enter_loading(spec);
    const graze_plugin *plugin = get_plugin();
    leave_loading();
    if (plugin && (plugin->version == 0 || plugin->version > GRAZE_PLUGIN_VERSION))
        fail("plug-in '%s' is for interface version %u, but this bench has version %d", spec,
             plugin->version, GRAZE_PLUGIN_VERSION);
    const driver_facts *driver = heed_driver(spec, library);
    if (!plugin || !plugin->entries || plugin->entry_count == 0)
        fail("plug-in '%s' has no entries", spec);
    const shader_calls *(*get_shader_calls)(const graze_plugin_entry *) =
        dlsym(library, "graze_get_shader_calls");
    GArray *entries = g_array_new(FALSE, FALSE, sizeof(bench_contender));
    for (uint32_t i = 0; i < plugin->entry_count; i++) {
        bench_contender contender = checked_contender(spec, &plugin->entries[i]);
        contender.shader = get_shader_calls ? get_shader_calls(&plugin->entries[i]) : NULL;
        if (contender.shader) {
            contender.sample_quad_batches = dlsym(library, "graze_sample_quad_batches");
            contender.sample_cube_quads = dlsym(library, "graze_sample_cube_quads");
        }
        contender.driver = driver;
        contender.get_bytes = dlsym(library, "graze_get_plugin_bytes");
        contender.loaded_entry = &plugin->entries[i];
        g_array_append_val(entries, contender);
    }
    mark_pyramid_twins(entries);
    return entries;
}

/* A process holds one libgraze.so, so a plug-in that links it runs this program's. Returns the one
 * that it would run elsewhere if that differs, and otherwise NULL. */
static char *displaced_libgraze(const char *spec, void *library) {
    Dl_info ours;
    void *sample = dlsym(library, "graze_sample");
    if (sample != dlsym(RTLD_DEFAULT, "graze_sample") || !dladdr(sample, &ours))
        return NULL;
    g_autofree char *path = find_plugin(spec);
    g_autofree char *listing = NULL;
    if (!g_spawn_sync(NULL, (char *[]){"ldd", path, NULL}, NULL,
                      G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, &listing, NULL,
                      NULL, NULL))
        fail("plug-in '%s' links libgraze.so, and ldd is needed to tell which; or " LINK_STATICALLY,
             spec);
    g_auto(GStrv) parts =
        g_regex_split_simple("\\slibgraze\\.so\\S* => (.+) \\(0x", listing, G_REGEX_RAW, 0);
    if (g_strv_length(parts) < 3 || hash_file(0, parts[1]) == hash_file(0, ours.dli_fname))
        return NULL;
    warn("plug-in '%s' runs this program's libgraze.so, and not %s; to judge that "
         "one, " LINK_STATICALLY,
         spec, parts[1]);
    return g_strdup(parts[1]);
}

GArray *load_plugin(const char *spec) {
    void *library = open_plugin(spec);
    g_free(displaced_libgraze(spec, library));
    return list_entries(spec, library);
}

/* How many objects were loaded from this one on, the system's own aside. */
static int count_own_objects(void *library) {
    struct link_map *object = NULL;
    dlinfo(library, RTLD_DI_LINKMAP, (void *)&object);
    int count = 0;
    for (object = object->l_next; object; object = object->l_next)
        count += !is_system_library(object->l_name);
    return count;
}

void load_plugin_pair(const char *const specs[2], GArray *loaded[2]) {
    void *libraries[2];
    int dependencies[2];
    uint64_t displaced[2];
    for (int i = 0; i < 2; i++) {
        libraries[i] = open_plugin(specs[i]);
        dependencies[i] = count_own_objects(libraries[i]);
        loaded[i] = list_entries(specs[i], libraries[i]);
        g_autofree char *own = displaced_libgraze(specs[i], libraries[i]);
        displaced[i] = own ? hash_file(0, own) : 0;
        void *sample = dlsym(libraries[i], "graze_sample");
        if (sample && sample != dlsym(RTLD_DEFAULT, "graze_sample"))
            fail("plug-in '%s' exports its own libgraze, and would call this program's "
                 "instead: " LINK_STATICALLY,
                 specs[i]);
    }
    if (displaced[0] != displaced[1])
        fail("'%s' and '%s' were built with different copies of libgraze, and a process can hold "
             "only one libgraze.so: " LINK_STATICALLY,
             specs[0], specs[1]);
    if (libraries[0] == libraries[1])
        fail("'%s' and '%s' are one file: copy it to compare it with itself", specs[0], specs[1]);
    if (dependencies[1] < dependencies[0])
        fail("'%s' and '%s' share a library of theirs, so both would run the same code: link "
             "each with its own static archive of it, built with -fPIC",
             specs[0], specs[1]);
}
