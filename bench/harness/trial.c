#include "trial.h"

#include "topology.h"

const char *const UV_NAMES[] = {"arrays", "plane", "differences", NULL};

void *trial_new(const approach *how, size_t size) {
    trial *self = g_malloc0(size);
    self->how = *how;
    self->execution = execution_for(how->backend, how->threads);
    return self;
}

void trial_free(trial *self) {
    if (self->clear)
        self->clear(self);
    g_free(self);
}

static void produce_over(trial *self, uint8_t fill) {
    memset(self->output, fill, self->output_bytes);
    (self->produce ? self->produce : self->run)(self);
}

uint64_t trial_check(trial *self) {
    const uint8_t other_fill = 0xa5;
    uint8_t *before = NULL;
    place_threads(self->how.threads);
    if (self->how.who->plugin) {
        produce_over(self, other_fill);
        before = memcpy(allocate(self->output_bytes, "a plug-in's output"), self->output,
                        self->output_bytes);
    }
    produce_over(self, 0);
    /* A byte that kept both fills was never written. */
    for (size_t i = 0; before && i < self->output_bytes; i++) {
        size_t item = i / self->item_bytes;
        if (before[i] != other_fill || self->output[i] != 0)
            continue;
        if (!self->load)
            fail("plug-in '%s' left texels of its levels unwritten", self->how.who->name);
        if (material_at(self->load, item))
            fail("plug-in '%s' left pixels unwritten, first at (%zu, %zu)", self->how.who->name,
                 item % self->load->seen->width, item / self->load->seen->width);
    }
    release(before);
    return hash_bytes(0, self->output, self->output_bytes);
}

void paint(const approach *how, workload *load) {
    g_autoptr(trial) painter = painter_new(how, load);
    trial_check(painter);
}
