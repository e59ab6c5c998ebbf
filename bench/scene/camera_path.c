#include "camera_path.h"

#include "support/input_files.h"

#include <math.h>

static bench_camera orbit(bench_camera camera, double turns) {
    vec3 axis = unit(camera.up);
    vec3 arm = minus(camera.eye, camera.target);
    vec3 along = times(axis, dot(arm, axis));
    vec3 around = plus(times(minus(arm, along), cosine_of_turns(turns)),
                       times(cross(axis, arm), sine_of_turns(turns)));
    camera.eye = plus(camera.target, plus(along, around));
    return camera;
}

static vec3 blend(vec3 from, vec3 to, double share) {
    return plus(from, times(minus(to, from), share));
}

/* Columns go by place, so a header that names them in another order must not be passed over. */
static void require_usual_order(const char *path, const char *line) {
    static const char header[] = "^[^\\w#]*([a-z_]*[xyz]([^\\w#]+|$)){6}$";
    static const char usual[] = "^\\W*(?!t|look)(\\w*x\\W+\\w*y\\W+\\w*z\\W*){2}$";
    if (g_regex_match_simple(header, line, G_REGEX_CASELESS, 0) &&
        !g_regex_match_simple(usual, line, G_REGEX_CASELESS, 0))
        fail("%s: the columns must be the eye's x,y,z and then the target's, not %s", path, line);
}

/* Six numbers a line: the eye, and the point that it looks at. */
static GArray *read_key_frames(const char *path, const bench_camera *start) {
    GError *error = NULL;
    g_autoptr(GBytes) file = read_file(path, &error);
    if (!file)
        fail("--path: '%s' is not orbit, approach or a file: %s", path, error->message);
    g_autofree char *text =
        g_bytes_get_size(file)
            ? g_utf8_make_valid(g_bytes_get_data(file, NULL), (gssize)g_bytes_get_size(file))
            : g_strdup("");
    g_auto(GStrv) lines = g_regex_split_simple("\\R", text, 0, 0);
    GArray *keys = g_array_new(FALSE, FALSE, sizeof(bench_camera));
    for (size_t i = 0; lines[i]; i++) {
        require_usual_order(path, lines[i]);
        /* Blank lines, comments and a header row hold no digit before any #. */
        if (!g_regex_match_simple("^[^#]*\\d", lines[i], 0, 0))
            continue;
        g_auto(GStrv) cells = g_regex_split_simple("#.*|[\\s,;\"\\x{feff}]+", lines[i], 0, 0);
        g_autoptr(GString) numbers = g_string_new(NULL);
        for (char **cell = cells; *cell; cell++)
            g_string_append_printf(numbers, "%s%s", numbers->len && **cell ? "," : "", *cell);
        g_autofree char *place = g_strdup_printf("%s, line %zu", path, i + 1);
        double n[6];
        parse_numbers(place, numbers->str, n, 6, 6);
        bench_camera key = {{n[0], n[1], n[2]}, {n[3], n[4], n[5]}, start->up, start->fov};
        g_array_append_val(keys, key);
    }
    if (keys->len == 0)
        fail("%s: no key frames; each line needs the eye's x,y,z and the target's x,y,z", path);
    return keys;
}

bench_camera *camera_path(const char *spec, const bench_camera *start, uint32_t frames) {
    bool orbits = g_str_equal(spec, "orbit");
    g_autoptr(GArray) keys =
        orbits || g_str_equal(spec, "approach") ? NULL : read_key_frames(spec, start);
    bench_camera *path = g_new(bench_camera, frames);
    for (uint32_t frame = 0; frame < frames; frame++) {
        double progress = (double)frame / MAX(1, frames - 1);
        path[frame] = *start;
        if (keys) {
            double place = progress * (keys->len - 1);
            const bench_camera *from = &g_array_index(keys, bench_camera, (guint)place);
            const bench_camera *to =
                &g_array_index(keys, bench_camera, MIN((guint)place + 1, keys->len - 1));
            path[frame].eye = blend(from->eye, to->eye, place - floor(place));
            path[frame].target = blend(from->target, to->target, place - floor(place));
        } else if (orbits) {
            path[frame] = orbit(*start, (double)frame / frames);
        } else {
            path[frame].eye = blend(start->target, start->eye, 4 - 3 * progress);
        }
    }
    return path;
}
