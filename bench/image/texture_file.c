#include "texture_file.h"

#include "support/input_files.h"

void add_file_note(texture_file *file, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(file->notes, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

texture_file *texture_file_decode(const uint8_t *bytes, size_t size, G_GNUC_UNUSED const char *name,
                                  GError **error) {
    g_autoptr(texture_file) file = g_new0(texture_file, 1);
    file->notes = g_ptr_array_new_with_free_func(g_free);
    file->level_count = 1;
    if (size >= 4 && memcmp(bytes, "\x89PNG", 4) == 0)
        file->levels[0] = png_decode(bytes, size, error);
    else if (size >= 2 && memcmp(bytes, "\xff\xd8", 2) == 0)
        file->levels[0] = jpeg_decode(bytes, size, error);
#if __has_include("dds_read.c")
    else if (size >= 4 && memcmp(bytes, "DDS ", 4) == 0)
        return dds_decode(bytes, size, file, error) ? g_steal_pointer(&file) : NULL;
#endif
#if __has_include("ktx2_read.c")
    else if (size >= 7 && memcmp(bytes, "\xabKTX 20", 7) == 0)
        return ktx2_decode(bytes, size, file, error) ? g_steal_pointer(&file) : NULL;
#endif
    else if (size >= 7 && memcmp(bytes, "\xabKTX 11", 7) == 0)
        g_set_error(error, IMAGE_ERROR, "KTX 1 is not supported; convert it to KTX2");
    else if (size >= 4 && memcmp(bytes, "sB\x13\0", 4) == 0)
        g_set_error(error, IMAGE_ERROR, "Basis Universal is not supported");
    else
        g_set_error(error, IMAGE_ERROR, "%s; the supported formats are PNG and JPEG",
                    size ? "unknown image format" : "the file is empty");
    return file->levels[0] ? g_steal_pointer(&file) : NULL;
}

texture_file *texture_file_read(const char *path, GError **error) {
    g_autoptr(GBytes) bytes = read_file(path, error);
    return bytes ? texture_file_decode(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), path,
                                       error)
                 : NULL;
}

void texture_file_free(texture_file *file) {
    if (!file)
        return;
    for (size_t level = 0; level < G_N_ELEMENTS(file->levels); level++)
        image_free(file->levels[level]);
    g_ptr_array_unref(file->notes);
    g_free(file);
}
