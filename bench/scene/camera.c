#include "camera.h"

#include <math.h>

camera_axes axes_of(const bench_camera *camera, bench_viewport viewport) {
    vec3 sight = minus(camera->target, camera->eye);
    if (!(length_of(sight) > 0))
        fail("the camera's eye and the point that it looks at are the same");
    vec3 forward = unit(sight);
    vec3 right = cross(forward, camera->up);
    /* Looking straight along the up vector, any roll will do. */
    if (length_of(right) <= 1e-9 * length_of(camera->up))
        right = cross(forward, fabs(forward.z) < 0.9 ? (vec3){0, 0, -1} : (vec3){0, 1, 0});
    right = unit(right);
    double zoom =
        1 / (camera->half_height > 0 ? camera->half_height : tangent_of_turns(camera->fov / 720));
    return (camera_axes){times(right, zoom * viewport.height / viewport.width),
                         times(cross(forward, right), zoom), forward};
}
