/* Preloaded into `bench`, it spoils one bit of every frame that golden did not sample; or with
 * -DIN_PIXELS or -DIN_RUNS, of what a prepared sampler's call of that kind gives. */
#include <graze/graze.h>

#include <dlfcn.h>

#if defined(IN_PIXELS)
void graze_sample_pixel(const graze_prepared *prepared, float u, float v, float dudx, float dvdx,
                        float dudy, float dvdy, float lod, void *out) {
    __typeof__(graze_sample_pixel) *real = dlsym(RTLD_NEXT, "graze_sample_pixel");
    real(prepared, u, v, dudx, dvdx, dudy, dvdy, lod, out);
    *(uint8_t *)out ^= 1;
}
#elif defined(IN_RUNS)
void graze_sample_run(const graze_prepared *prepared, const graze_coordinates *coordinates,
                      size_t count, void *out) {
    __typeof__(graze_sample_run) *real = dlsym(RTLD_NEXT, "graze_sample_run");
    real(prepared, coordinates, count, out);
    *(uint8_t *)out ^= count == IN_RUNS;
}
#else
graze_status graze_sample_frame(const graze_texture *texture, const graze_sampler *sampler,
                                const graze_frame *frame, graze_pixels target,
                                const graze_execution *execution) {
    __typeof__(graze_sample_frame) *real = dlsym(RTLD_NEXT, "graze_sample_frame");
    graze_status status = real(texture, sampler, frame, target, execution);
    *(uint8_t *)target.data ^= execution->backend != GRAZE_BACKEND_GOLDEN;
    return status;
}
#endif
