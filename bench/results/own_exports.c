#include "own_exports.h"

#include "stamp.h"
#include "support/byte_order.h"

#define KTX2_START "\\xabKTX 20.*KTXwriter\\x00graze "
/* A DDS has no writer's name, but other tools give it a depth, a signature, or other flags. */
#define DDS_START                                                                                  \
    "DDS \\x7c\\x00{3}\\x0f\\x10\\x02\\x00.{12}\\x00{4}.\\x00{3}(\\x00{40}|graze:.{34})\\x00{4}"   \
    "\\x20\\x00{3}(\\x04\\x00{3}DX10\\x00{20}|\\x41\\x00{7}\\x20\\x00{3}(\\xff\\x00{4}){3}\\xff)"  \
    ".{4}\\x00[\\x00\\xfe]\\x00{14}"
/* A plain PNG level must keep release 0.2's bytes, so it has no seal. It has only graze's own tags,
 * and is packed at zlib's "fast" level into chunks of 8 KiB. */
#define PNG_START                                                                                  \
    "\\x89PNG.{4}\\x00{3}\\x0dIHDR.{8}(\\x08[\\x00\\x02\\x06]|\\x10\\x06)\\x00{3}.{4}"             \
    "(\\x00{3}\\x2ftEXtSource\\x00graze:.{38})?(\\x00{3}\\x01sRGB.{5}|\\x00{3}\\x04gAMA.{8})?"     \
    "(\\x00{3}\\x20cHRM.{36})?(\\x00{3}\\x1aeXIf.{30})?\\x00\\x00[\\x00-\\x20].IDAT.[\\x40-\\x7f]"
/* Release 0.2's OpenEXR levels have no seal either. */
#define RELEASED_EXR_START                                                                         \
    "(?!.*" SEAL_PREFIX ")v/1\\x01\\x02\\x00{3}software\\x00string\\x00\\x05\\x00{3}graze"         \
    "dataWindow\\x00box2i\\x00\\x10\\x00{11}.{8}"
#define SEAL_FORMAT SEAL_PREFIX "%016" G_GINT64_MODIFIER "x"

enum { SEAL_LENGTH = sizeof BLANK_SEAL - 1 };
enum { PNG_WIDTH_AT = 16, PNG_HEIGHT_AT = 20, PNG_DEPTH_AT = 24, PNG_COLOUR_AT = 25 };
enum { PNG_FIRST_CHUNK_AT = 33, PNG_CHUNK_FRAME_BYTES = 12 };
enum { PNG_GREY = 0, PNG_RGB = 2 };
enum { ZLIB_FULL_WINDOW = 0x78, ZLIB_HALF_WINDOW_BYTES = 16384 };
enum { RELEASED_EXR_LAST_TEXEL_AT = 62 };

/* Where the file's seal is, or NULL; and in `due`, what it should be. An editor that keeps a file's
 * attributes keeps its seal, which then no longer matches. */
static const char *find_seal(GMappedFile *file, uint32_t level, char due[SEAL_LENGTH + 1]) {
    const char *bytes = g_mapped_file_get_contents(file);
    size_t size = g_mapped_file_get_length(file);
    const char *seal = size ? memmem(bytes, size, SEAL_PREFIX, strlen(SEAL_PREFIX)) : NULL;
    size_t before = seal ? (size_t)(seal - bytes) : size;
    if (size - before < SEAL_LENGTH)
        return NULL;
    uint64_t hash = hash_bytes(level, bytes, before);
    hash = hash_bytes(hash, seal + SEAL_LENGTH, size - before - SEAL_LENGTH);
    g_snprintf(due, SEAL_LENGTH + 1, SEAL_FORMAT, hash);
    return seal;
}

void seal_level(FILE *exr, uint32_t level) {
    /* Closing the stream reports that. */
    if (fflush(exr) != 0 || ferror(exr))
        return;
    GError *error = NULL;
    g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(fileno(exr), FALSE, &error);
    if (!file)
        fail("cannot read back level %u: %s", level, error->message);
    char due[SEAL_LENGTH + 1];
    const char *seal = find_seal(file, level, due);
    g_assert(seal);
    fseek(exr, seal - g_mapped_file_get_contents(file), SEEK_SET);
    fputs(due, exr);
}

static bool is_sealed(const char *path, uint32_t level) {
    g_autoptr(GMappedFile) file = map_if_starts(path, "v/1\\x01.*" SEAL_PREFIX);
    char due[SEAL_LENGTH + 1];
    const char *seal = file ? find_seal(file, level, due) : NULL;
    return seal && memcmp(seal, due, SEAL_LENGTH) == 0;
}

/* Each gives the longer side of a level, or 0 if graze did not write it. */
static uint64_t side_of_png(const uint8_t *png) {
    uint64_t width = integer_at(png + PNG_WIDTH_AT, 4, true);
    uint64_t height = integer_at(png + PNG_HEIGHT_AT, 4, true);
    uint64_t channels = png[PNG_COLOUR_AT] == PNG_GREY ? 1 : png[PNG_COLOUR_AT] == PNG_RGB ? 3 : 4;
    /* libpng shrinks zlib's window for a small picture, which other writers do not. */
    bool is_small =
        height * (1 + width * channels * png[PNG_DEPTH_AT] / 8) <= ZLIB_HALF_WINDOW_BYTES;
    const uint8_t *chunk = png + PNG_FIRST_CHUNK_AT;
    while (memcmp(chunk + 4, "IDAT", 4) != 0)
        chunk += PNG_CHUNK_FRAME_BYTES + integer_at(chunk, 4, true);
    return is_small && chunk[8] == ZLIB_FULL_WINDOW ? 0 : MAX(width, height);
}

static uint64_t side_of_released_exr(const uint8_t *exr) {
    const uint8_t *last = exr + RELEASED_EXR_LAST_TEXEL_AT;
    return (uint64_t)MAX(little_at(last, 4), little_at(last + 4, 4)) + 1;
}

char *level_path(const char *folder, result_kind kind, uint32_t level) {
    g_autofree char *name = numbered_file(kind, level);
    return g_build_filename(folder, name, NULL);
}

/* How many levels the chain has that this file would be a level of; 0 if graze did not write it. */
static uint32_t chain_length_by(const char *folder, result_kind kind, uint32_t level) {
    g_autofree char *path = level_path(folder, kind, level);
    bool is_png = kind == RESULT_MIP_CHAIN;
    g_autoptr(GMappedFile) file = map_if_starts(path, is_png ? PNG_START : RELEASED_EXR_START);
    if (!file)
        return 0;
    const uint8_t *bytes = (const uint8_t *)g_mapped_file_get_contents(file);
    uint64_t side = is_png ? side_of_png(bytes) : side_of_released_exr(bytes);
    /* The size does not tell where a chain stops early, or where a level is a strip of layers. */
    export_stamp stamp;
    if (side && read_stamp(path, &stamp))
        return level < stamp.level_count ? stamp.level_count : 0;
    return side ? level + g_bit_storage(side) : 0;
}

/* With no seal, it could be a frame from `bench render`. So it needs another level of the same
 * chain beside it, unless it is the whole chain. */
static bool is_own_level(const char *folder, result_kind kind, uint32_t level) {
    g_autofree char *path = level_path(folder, kind, level);
    uint32_t length = chain_length_by(folder, kind, level);
    if (length == 0)
        return is_sealed(path, level);
    for (uint32_t other = 0; other < GRAZE_MAX_MIP_LEVELS; other++)
        if (other != level && chain_length_by(folder, kind, other) == length)
            return true;
    return length == 1;
}

void add_own_levels(const char *folder, GArray *files) {
    for (result_kind kind = RESULT_MIP_CHAIN; kind <= RESULT_FLOAT_CHAIN; kind++) {
        for (uint32_t level = 0; level < GRAZE_MAX_MIP_LEVELS; level++) {
            g_autofree char *name = numbered_file(kind, level);
            g_autofree char *path = level_path(folder, kind, level);
            if (is_own_level(folder, kind, level))
                add_own_file(files, name, kind, false, path);
        }
    }
}

bool is_own_container(const char *path) {
    return file_starts(path, has_suffix(path, "dds") ? DDS_START : KTX2_START);
}

bool is_own_export(const char *path) {
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *name = g_path_get_basename(path);
    if (!g_regex_match_simple("^level-(0|[1-9]\\d?)\\.(png|exr)$", name, G_REGEX_RAW, 0))
        return is_own_container(path);
    return is_own_level(folder, has_suffix(name, "png") ? RESULT_MIP_CHAIN : RESULT_FLOAT_CHAIN,
                        (uint32_t)g_ascii_strtoull(name + strlen("level-"), NULL, 10));
}
