#include "output.h"

void KERNEL(write_planes)(const sampling *settings, const span *pixels, int x,
                          const vint planes[CHANNELS], uint8_t *out) {
    write_channel_planes(settings, pixels, x, planes, out);
}

void KERNEL(write_any_kind)(const sampling *settings, const span *pixels, int x,
                            const vfloat linear[CHANNELS], uint8_t *out) {
    SPECIALISE(settings->texture->kind, write_linear, settings, pixels, x, linear, out);
}
