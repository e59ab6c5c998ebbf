/* Preloaded into `bench`, it spoils one bit of every frame that golden did not sample. */
#include <graze/graze.h>

#include <dlfcn.h>

graze_status graze_sample_frame(const graze_texture *texture, const graze_sampler *sampler,
                                const graze_frame *frame, graze_pixels target,
                                const graze_execution *execution) {
    __typeof__(graze_sample_frame) *real = dlsym(RTLD_NEXT, "graze_sample_frame");
    graze_status status = real(texture, sampler, frame, target, execution);
    *(uint8_t *)target.data ^= execution->backend != GRAZE_BACKEND_GOLDEN;
    return status;
}
