/* Engines upload texels as they are stored, so a tag that turns them is only reported. */
#include "decoders.h"

enum { ORIENTATION_TAG = 274, SHORT_TYPE = 3, HEADER_BYTES = 8, ENTRY_BYTES = 12 };

void note_orientation(texture_file *file, unsigned orientation) {
    if (orientation >= 2 && orientation <= 8)
        add_note(file->notes,
                 "its EXIF orientation, %u, is not applied: the texels stay as they are "
                 "stored, and viewers show them turned or mirrored",
                 orientation);
}

void note_exif_orientation(texture_file *file, const uint8_t *exif, size_t size) {
    static const char PREFIX[] = "Exif\0";
    if (size >= sizeof PREFIX && memcmp(exif, PREFIX, sizeof PREFIX) == 0) {
        exif += sizeof PREFIX;
        size -= sizeof PREFIX;
    }
    if (size < HEADER_BYTES || (memcmp(exif, "II", 2) != 0 && memcmp(exif, "MM", 2) != 0))
        return;
    bool is_big = *exif == 'M';
    size_t directory = number_at(exif + 4, 4, is_big);
    if (directory > size - 2)
        return;
    size_t count =
        MIN(number_at(exif + directory, 2, is_big), (size - 2 - directory) / ENTRY_BYTES);
    for (size_t i = 0; i < count; i++) {
        const uint8_t *entry = exif + directory + 2 + i * ENTRY_BYTES;
        if (number_at(entry, 2, is_big) == ORIENTATION_TAG) {
            bool is_short = number_at(entry + 2, 2, is_big) == SHORT_TYPE;
            note_orientation(file, number_at(entry + 8, is_short ? 2 : 4, is_big));
            return;
        }
    }
}
