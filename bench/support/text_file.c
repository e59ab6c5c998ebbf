#include "text_file.h"

#include "input_files.h"

#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>

/* Judged round `telling`, a byte that is not UTF-8: a model may have few in many megabytes. */
static const char *encoding_of(const char *bytes, size_t size, size_t telling) {
    const size_t reach = 4096;
    size_t start = telling < reach ? 0 : telling / reach * reach - reach;
    UErrorCode status = U_ZERO_ERROR;
    UCharsetDetector *detector = ucsdet_open(&status);
    ucsdet_setText(detector, bytes + start, (int32_t)MIN(size - start, 4 * reach), &status);
    const UCharsetMatch *match = ucsdet_detect(detector, &status);
    const char *name = match ? g_intern_string(ucsdet_getName(match, &status)) : "windows-1252";
    ucsdet_close(detector);
    return name;
}

static char *decode(const char *bytes, size_t *size, size_t telling, const char **code_page) {
    /* UTF-8 takes at most three bytes for one. */
    if (*size >= INT32_MAX / 3)
        return NULL;
    const char *encoding = encoding_of(bytes, *size, telling);
    if (code_page && !g_str_has_prefix(encoding, "UTF"))
        encoding = *code_page = *code_page ? *code_page : encoding;
    UErrorCode status = U_ZERO_ERROR;
    g_autofree char *text = g_malloc(3 * *size + 1);
    *size = (size_t)ucnv_convert("UTF-8", encoding, text, (int32_t)(3 * *size + 1), bytes,
                                 (int32_t)*size, &status);
    return U_SUCCESS(status) ? g_steal_pointer(&text) : NULL;
}

/* Exporters with buffers of a fixed size leave NULs at a line's end. False if it has any others. */
static bool blank_padding(char *text, size_t size) {
    for (char *at = text; (at += strlen(at)) < text + size;) {
        while (at < text + size && !*at)
            *at++ = ' ';
        if (*at && *at != '\r' && *at != '\n')
            return false;
    }
    return true;
}

char *read_text_file(const char *path, const char **code_page, GError **error) {
    g_autoptr(GBytes) file = read_file(path, error);
    if (!file)
        return NULL;
    size_t size = g_bytes_get_size(file);
    const char *bytes = size ? g_bytes_get_data(file, NULL) : "";
    require_memory(size, path);
    const char *valid_end;
    g_autofree char *text = g_utf8_validate_len(bytes, size, &valid_end)
                                ? g_strndup(bytes, size)
                                : decode(bytes, &size, (size_t)(valid_end - bytes), code_page);
    if (!text || !blank_padding(text, size)) {
        g_set_error_literal(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "it is not text");
        return NULL;
    }
    size_t mark = strlen("\ufeff");
    if (g_str_has_prefix(text, "\ufeff"))
        memmove(text, text + mark, size - mark + 1);
    return g_steal_pointer(&text);
}
