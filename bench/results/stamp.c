#include "stamp.h"

#include "output.h"
#include "support/input_files.h"

#define HASH "([0-9a-f]{8})"

uint32_t hash_place(const char *source, const char *part, const char *out) {
    g_autofree char *from = resolved_path(out);
    g_autofree char *to = absolute_path(source);
    size_t shared = 0;
    for (size_t i = 0; from[i] && from[i] == to[i]; i++)
        shared = from[i] == '/' ? i + 1 : shared;
    uint64_t steps_up = 0;
    for (const char *at = from + shared; *at; at++)
        steps_up += *at == '/';
    g_autofree char *way = g_strjoin("#", to + shared, part, NULL);
    return (uint32_t)hash_bytes(steps_up, way, strlen(way));
}

void format_stamp(export_stamp stamp, char text[STAMP_LENGTH + 1]) {
    g_snprintf(text, STAMP_LENGTH + 1, STAMP_PREFIX "%08x%08x%08x%08x%02x", stamp.place,
               stamp.texels, stamp.model, stamp.use, stamp.level_count);
}

bool is_same_source(export_stamp earlier, export_stamp next) {
    bool is_for_another_use =
        earlier.model && next.model && earlier.model != next.model && earlier.use != next.use;
    return (earlier.place == next.place || earlier.texels == next.texels) && !is_for_another_use;
}

static uint32_t hex_at(const GMatchInfo *match, int group) {
    g_autofree char *digits = g_match_info_fetch(match, group);
    return (uint32_t)g_ascii_strtoull(digits, NULL, 16);
}

bool read_stamp(const char *path, export_stamp *stamp) {
    enum { HEADER_BYTES = 1024 };
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    size_t size = file ? MIN(g_mapped_file_get_length(file), HEADER_BYTES) : 0;
    g_autoptr(GRegex) pattern =
        g_regex_new(STAMP_PREFIX HASH HASH HASH HASH "([0-9a-f]{2})", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!size || !g_regex_match_full(pattern, g_mapped_file_get_contents(file), (gssize)size, 0, 0,
                                     &match, NULL))
        return false;
    *stamp = (export_stamp){hex_at(match, 1), hex_at(match, 2), hex_at(match, 3), hex_at(match, 4),
                            hex_at(match, 5)};
    return true;
}
