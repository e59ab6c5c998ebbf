/* Taps at a level's edge, where the sampler's addresses are not those that filled the apron. */
#include "queue.h"

vint KERNEL(split_tap)(const sampling *settings, vint width, vint height, vint column, vint row,
                       tap *halves) {
    const tap whole = halves[0];
    vint border_weight = ints(0);
    UNROLL
    for (int corner = 0; corner < 4; corner++) {
        int right = corner % 2, down = corner / 2;
        vint outside = ints(0);
        vint across = without_apron(column + right, width, settings->address_u, &outside) - column;
        vint below = without_apron(row + down, height, settings->address_v, &outside) - row;
        vint weight = shift_down((vint)whole.weights[down], 16 * right) & 0xffff;
        vint index = whole.index[0].vector + below * (width + 2 * APRON) + across;
        if (is_float(settings->texture->kind)) {
            /* Each column stays on its own side, as their sums are kept apart. */
            halves[right].index[down].vector = index - right;
            halves[right].weights[down] = (vu16)shift_up(weight & ~outside, 16 * right);
        } else {
            halves[down].index[right].vector = index;
            halves[down].weights[right] = (vu16)(weight & ~outside);
        }
        border_weight += shift_up(weight & outside, 16) >> 16;
    }
    return border_weight;
}

void KERNEL(queue_border)(const sampling *settings, vint weight, tap_queue *queue, tap *out,
                          tap_run *run) {
    memset(queue->border, 0, sizeof queue->border);
    if (decoded_texels(settings->texture)) {
        uint16_t decoded[CHANNELS];
        for (int c = 0; c < CHANNELS; c++)
            decoded[c] = (uint16_t)(srgb8_probe_value(settings->border[c], c) ^ DECODED_SIGN);
        memcpy(queue->border, decoded, sizeof decoded);
    } else {
        memcpy(queue->border, settings->border, sizeof settings->border);
    }
    *out = (tap){.weights[0] = (vu16)(weight & 0xffff)};
    *run = (tap_run){.end = out + 1, .texels = queue->border};
}
