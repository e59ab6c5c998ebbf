#include "ownership.h"

#include "output_folders.h"

enum { SIGNATURE_BYTES = 1024 };
enum {
    PNG_WIDTH_AT = 16,
    PNG_HEIGHT_AT = 20,
    PNG_ZLIB_HEADER_AT = 41,
    ZLIB_SMALLEST_WINDOW = 0x08
};

/* Adds the names of those of a kind's numbered files that graze wrote. */
typedef void numbered_finder(const char *folder, GPtrArray *own);
static numbered_finder find_frames, find_levels;

static const struct {
    const char *section, *numbered_key, *subfolder;
    numbered_finder *find_numbered;
} KINDS[] = {[RESULT_RUN] = {"run", "frames/N.png", "frames", find_frames},
             [RESULT_MEASUREMENT] = {"measurement", "", NULL, NULL},
             [RESULT_MIP_CHAIN] = {"mip chain", "level-N.png", NULL, find_levels}};

static GKeyFile *catalogue(void) {
    static const char TEXT[] = {OUTPUT_FOLDERS_TEXT};
    static GKeyFile *parsed;
    if (!parsed) {
        parsed = g_key_file_new();
        g_key_file_load_from_data(parsed, TEXT, sizeof TEXT, G_KEY_FILE_NONE, NULL);
    }
    return parsed;
}

char *numbered_file(result_kind kind, uint32_t number) {
    g_auto(GStrv) parts = g_strsplit(KINDS[kind].numbered_key, "N", 2);
    return g_strdup_printf("%s%u%s", parts[0], number, parts[1]);
}

const char *subfolder_of(result_kind kind) {
    return KINDS[kind].subfolder;
}

GPtrArray *list_result_files(result_kind kind, uint32_t numbered) {
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) keys = g_key_file_get_keys(catalogue(), KINDS[kind].section, NULL, NULL);
    for (char **key = keys; *key; key++)
        if (!g_str_equal(*key, KINDS[kind].numbered_key))
            g_ptr_array_add(names, g_strdup(*key));
    for (uint32_t number = 0; number < numbered; number++)
        g_ptr_array_add(names, numbered_file(kind, number));
    return names;
}

/* The file's contents if they start as the catalogue's key says, or NULL. graze writes no links. */
static GMappedFile *map_if_signed(const char *folder, const char *name, const char *section,
                                  const char *key) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) || g_file_test(path, G_FILE_TEST_IS_SYMLINK))
        return NULL;
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    size_t size = file ? MIN(g_mapped_file_get_length(file), SIGNATURE_BYTES) : 0;
    g_autofree char *value = g_key_file_get_value(catalogue(), section, key, NULL);
    g_autofree char *shared = g_key_file_get_value(catalogue(), "signatures", value, NULL);
    g_autoptr(GRegex) signature = g_regex_new(
        shared ? shared : value, G_REGEX_RAW | G_REGEX_DOTALL | G_REGEX_ANCHORED, 0, NULL);
    bool is_signed = size && g_regex_match_full(signature, g_mapped_file_get_contents(file),
                                                (gssize)size, 0, 0, NULL, NULL);
    return is_signed ? g_steal_pointer(&file) : NULL;
}

static GMappedFile *map_numbered(const char *folder, result_kind kind, uint32_t number) {
    g_autofree char *name = numbered_file(kind, number);
    return map_if_signed(folder, name, KINDS[kind].section, KINDS[kind].numbered_key);
}

/* A frame that `bench render` wrote there looks the same, but is its user's. */
static void find_frames(const char *folder, GPtrArray *own) {
    g_autoptr(GMappedFile) index = map_if_signed(folder, "frames.csv", "run", "frames.csv");
    g_autofree char *listed =
        index ? g_strndup(g_mapped_file_get_contents(index), g_mapped_file_get_length(index))
              : g_strdup("");
    for (uint32_t number = 0;; number++) {
        g_autofree char *name = numbered_file(RESULT_RUN, number);
        if (!strstr(listed, name))
            return;
        g_autoptr(GMappedFile) frame = map_numbered(folder, RESULT_RUN, number);
        if (frame)
            g_ptr_array_add(own, g_steal_pointer(&name));
    }
}

/* In the chain that starts at this picture. */
static uint32_t levels_from(const uint8_t *png) {
    uint32_t sides[2];
    memcpy(&sides[0], png + PNG_WIDTH_AT, sizeof *sides);
    memcpy(&sides[1], png + PNG_HEIGHT_AT, sizeof *sides);
    return g_bit_storage(MAX(GUINT32_FROM_BE(sides[0]), GUINT32_FROM_BE(sides[1])));
}

/* The chain's end is a lone texel, whose zlib window libpng shrinks and other writers do not. */
static void find_levels(const char *folder, GPtrArray *own) {
    uint32_t level_count = 0;
    for (uint32_t level = GRAZE_MAX_MIP_LEVELS; level-- > 0;) {
        g_autoptr(GMappedFile) file = map_numbered(folder, RESULT_MIP_CHAIN, level);
        const uint8_t *png = file ? (const uint8_t *)g_mapped_file_get_contents(file) : NULL;
        if (png && levels_from(png) == 1 && png[PNG_ZLIB_HEADER_AT] == ZLIB_SMALLEST_WINDOW)
            level_count = level + 1;
        if (png && level + levels_from(png) == level_count)
            g_ptr_array_add(own, numbered_file(RESULT_MIP_CHAIN, level));
    }
}

GPtrArray *find_own_files(const char *folder, result_kind kind) {
    GPtrArray *own = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *figures = g_strconcat(KINDS[kind].section, " figures", NULL);
    const char *sections[] = {figures, KINDS[kind].section};
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++) {
        g_auto(GStrv) keys = g_key_file_get_keys(catalogue(), sections[i], NULL, NULL);
        for (char **key = keys; key && *key; key++) {
            g_autoptr(GMappedFile) file = g_str_equal(*key, KINDS[kind].numbered_key)
                                              ? NULL
                                              : map_if_signed(folder, *key, sections[i], *key);
            if (file)
                g_ptr_array_add(own, g_strdup(*key));
        }
    }
    if (KINDS[kind].find_numbered)
        KINDS[kind].find_numbered(folder, own);
    return own;
}
