#include "view.h"

view *view_new(uint32_t width, uint32_t height) {
    view *seen = g_new(view, 1);
    *seen = (view){.width = width, .height = height};
    /* Arrays a whole number of pages apart would compete for the same cache sets. */
    size_t pitch = (view_pixels(seen) + 1023) / 1024 * 1024 + 112;
    float *values = allocate((AT_COUNT + 1) * pitch * sizeof(float), "a frame");
    for (size_t i = 0; i < AT_COUNT; i++)
        seen->at[i] = values + i * pitch;
    seen->objects = (int32_t *)(values + AT_COUNT * pitch);
    for (size_t i = 0; i < view_pixels(seen); i++)
        seen->objects[i] = NO_OBJECT;
    return seen;
}

void view_free(view *seen) {
    if (seen)
        release(seen->at[0]);
    g_free(seen);
}

graze_coordinates coordinates_at(const view *seen, size_t pixel) {
    return (graze_coordinates){.u = seen->at[AT_U] + pixel,
                               .v = seen->at[AT_V] + pixel,
                               .dudx = seen->at[AT_DUDX] + pixel,
                               .dvdx = seen->at[AT_DVDX] + pixel,
                               .dudy = seen->at[AT_DUDY] + pixel,
                               .dvdy = seen->at[AT_DVDY] + pixel};
}

static region *region_at(const view *seen, const int32_t *groups, region *regions, uint32_t x,
                         uint32_t y) {
    int32_t object = seen->objects[(size_t)y * seen->width + x];
    int32_t group = groups && object != NO_OBJECT ? groups[object] : object;
    return group == NO_OBJECT ? NULL : &regions[group];
}

static void grow(region *part, uint32_t x, uint32_t y) {
    if (part->count++ == 0) {
        part->x = x;
        part->y = y;
    }
    uint32_t right = MAX(part->x + part->width, x + 1);
    part->x = MIN(part->x, x);
    part->width = right - part->x;
    part->height = y + 1 - part->y;
}

region *regions_new(const view *seen, const int32_t *groups, size_t count) {
    region *regions = g_new0(region, count);
    for (uint32_t y = 0; y < seen->height; y++)
        for (uint32_t x = 0; x < seen->width; x++) {
            region *part = region_at(seen, groups, regions, x, y);
            if (part)
                grow(part, x, y);
        }
    for (region *part = regions; part < regions + count; part++)
        if (part->count < (size_t)part->width * part->height)
            part->mask = allocate((size_t)part->width * part->height, "a coverage mask");
    for (uint32_t y = 0; y < seen->height; y++)
        for (uint32_t x = 0; x < seen->width; x++) {
            region *part = region_at(seen, groups, regions, x, y);
            if (part && part->mask)
                part->mask[(size_t)(y - part->y) * part->width + x - part->x] = 1;
        }
    return regions;
}

void regions_free(region *regions, size_t count) {
    for (size_t i = 0; i < count; i++)
        release(regions[i].mask);
    g_free(regions);
}

graze_frame frame_of(const view *seen, const region *part) {
    return (graze_frame){.width = part->width,
                         .height = part->height,
                         .coordinates = coordinates_at(seen, pixel_of(seen, part, 0, 0)),
                         .stride = (ptrdiff_t)(seen->width * sizeof(float)),
                         .coverage = {part->mask, 0}};
}
