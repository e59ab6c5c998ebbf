#include "text_file.h"

#include "input_files.h"

#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>

static char *decode(const char *bytes, size_t *size) {
    /* UTF-8 takes at most three bytes for one. */
    if (*size > INT32_MAX / 3)
        return NULL;
    UErrorCode status = U_ZERO_ERROR;
    UCharsetDetector *detector = ucsdet_open(&status);
    ucsdet_setText(detector, bytes, (int32_t)*size, &status);
    const UCharsetMatch *match = ucsdet_detect(detector, &status);
    g_autofree char *text = g_malloc(3 * *size + 1);
    if (match)
        *size = (size_t)ucnv_convert("UTF-8", ucsdet_getName(match, &status), text,
                                     (int32_t)(3 * *size + 1), bytes, (int32_t)*size, &status);
    ucsdet_close(detector);
    return match && U_SUCCESS(status) ? g_steal_pointer(&text) : NULL;
}

char *read_text_file(const char *path, GError **error) {
    g_autoptr(GBytes) file = read_file(path, error);
    if (!file)
        return NULL;
    size_t size = g_bytes_get_size(file);
    const char *bytes = size ? g_bytes_get_data(file, NULL) : "";
    require_memory(size, path);
    /* The detector would take longer over a large model than reading it does. */
    g_autofree char *text =
        g_utf8_validate_len(bytes, size, NULL) ? g_strndup(bytes, size) : decode(bytes, &size);
    while (text && size && !text[size - 1])
        size--;
    if (!text || strlen(text) < size) {
        g_set_error_literal(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "it is not text");
        return NULL;
    }
    size_t mark = strlen("\ufeff");
    if (g_str_has_prefix(text, "\ufeff"))
        memmove(text, text + mark, size - mark + 1);
    return g_steal_pointer(&text);
}
