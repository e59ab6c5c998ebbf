#include "uv_buffer.h"

static uv_buffer *allocate_arrays(uint32_t width, uint32_t height, bool has_w) {
    uv_buffer *uvs = g_new(uv_buffer, 1);
    *uvs = (uv_buffer){.width = width, .height = height};
    /* Arrays a whole number of pages apart would compete for the same cache sets. */
    size_t pitch = (uv_buffer_pixels(uvs) + 1023) / 1024 * 1024 + 112;
    float *values = allocate((AT_COUNT + (has_w ? 4 : 1)) * pitch * sizeof(float), "a frame");
    for (size_t i = 0; i < AT_COUNT; i++)
        uvs->at[i] = values + i * pitch;
    uvs->objects = (int32_t *)(values + AT_COUNT * pitch);
    for (size_t i = 0; i < uv_buffer_pixels(uvs); i++)
        uvs->objects[i] = NO_OBJECT;
    if (has_w) {
        uvs->w = values + (AT_COUNT + 1) * pitch;
        uvs->dwdx = uvs->w + pitch;
        uvs->dwdy = uvs->dwdx + pitch;
    }
    return uvs;
}

uv_buffer *uv_buffer_new(uint32_t width, uint32_t height) {
    return allocate_arrays(width, height, false);
}

uv_buffer *uv_buffer_with_w(uint32_t width, uint32_t height) {
    return allocate_arrays(width, height, true);
}

void uv_buffer_free(uv_buffer *uvs) {
    if (!uvs)
        return;
    release(uvs->at[0]);
    release(uvs->own_vertices);
    release(uvs->patch_objects);
    g_free(uvs);
}

graze_coordinates coordinates_at(const uv_buffer *uvs, size_t pixel) {
    return (graze_coordinates){.u = uvs->at[AT_U] + pixel,
                               .v = uvs->at[AT_V] + pixel,
                               .dudx = uvs->at[AT_DUDX] + pixel,
                               .dvdx = uvs->at[AT_DVDX] + pixel,
                               .dudy = uvs->at[AT_DUDY] + pixel,
                               .dvdy = uvs->at[AT_DVDY] + pixel,
                               .w = uvs->w ? uvs->w + pixel : NULL,
                               .dwdx = uvs->w ? uvs->dwdx + pixel : NULL,
                               .dwdy = uvs->w ? uvs->dwdy + pixel : NULL};
}

static region *region_at(const uv_buffer *uvs, const int32_t *groups, region *regions, uint32_t x,
                         uint32_t y) {
    int32_t object = uvs->objects[(size_t)y * uvs->width + x];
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

region *regions_new(const uv_buffer *uvs, const int32_t *groups, size_t count) {
    region *regions = g_new0(region, count);
    for (uint32_t y = 0; y < uvs->height; y++)
        for (uint32_t x = 0; x < uvs->width; x++) {
            region *part = region_at(uvs, groups, regions, x, y);
            if (part)
                grow(part, x, y);
        }
    for (region *part = regions; part < regions + count; part++)
        if (part->count < (size_t)part->width * part->height)
            part->mask = allocate((size_t)part->width * part->height, "a coverage mask");
    for (uint32_t y = 0; y < uvs->height; y++)
        for (uint32_t x = 0; x < uvs->width; x++) {
            region *part = region_at(uvs, groups, regions, x, y);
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

graze_frame frame_of(const uv_buffer *uvs, const region *part) {
    return (graze_frame){.width = part->width,
                         .height = part->height,
                         .coordinates = coordinates_at(uvs, pixel_of(uvs, part, 0, 0)),
                         .stride = (ptrdiff_t)(uvs->width * sizeof(float)),
                         .coverage = {part->mask, part->mask ? part->width : 0}};
}
