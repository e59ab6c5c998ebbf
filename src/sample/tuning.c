/* Printed by scripts/experiments/fit_graze.c. */
#include "tuning.h"

// clang-format off
TUNING_CONST grid_tuning graze_tunings[TUNED_PYRAMIDS][TUNED_FILTERS][TUNED_BUDGETS] = {{{
    /* `graze`, N = 1 */
    {.onset = 2.417f, .overlap = 1.055f, .coarseness = 1.255f, .interleaving = 0.027f,
     .fade_rate = 1.721f, .level_blur = 0.382f, .cells_per_texel = 1.385f, .extra_cells = 0.112f,
     .ramp = 5.326f, .ramp_loss = 0.053f, .few_cells_stretch = 0.130f, .reach = 1.000f,
     .most_rows = 4},
    /* `graze`, N = 2 */
    {.onset = 4.425f, .overlap = 1.907f, .coarseness = 0.770f, .interleaving = 0.241f,
     .fade_rate = 1.564f, .level_blur = 0.524f, .cells_per_texel = 1.192f, .extra_cells = 0.092f,
     .ramp = 2.270f, .ramp_loss = 0.018f, .few_cells_stretch = 0.189f, .reach = 1.000f,
     .most_rows = 4},
    /* `graze`, N = 4 */
    {.onset = 2.602f, .overlap = 1.432f, .coarseness = 1.347f, .interleaving = 0.416f,
     .fade_rate = 2.315f, .level_blur = 0.528f, .cells_per_texel = 1.101f, .extra_cells = 0.370f,
     .ramp = 4.812f, .ramp_loss = 0.065f, .few_cells_stretch = 0.189f, .reach = 1.000f,
     .most_rows = 4},
    /* `graze`, N = 8 */
    {.onset = 2.478f, .overlap = 1.150f, .coarseness = 1.432f, .interleaving = 0.407f,
     .fade_rate = 2.816f, .level_blur = 0.574f, .cells_per_texel = 1.352f, .extra_cells = 0.167f,
     .ramp = 4.902f, .ramp_loss = 0.170f, .few_cells_stretch = 0.232f, .reach = 1.000f,
     .most_rows = 4},
    /* `graze`, N = 16 */
    {.onset = 2.468f, .overlap = 1.216f, .coarseness = 1.696f, .interleaving = 0.368f,
     .fade_rate = 4.421f, .level_blur = 0.812f, .cells_per_texel = 0.908f, .extra_cells = 0.421f,
     .ramp = 5.592f, .ramp_loss = 0.578f, .few_cells_stretch = 0.315f, .reach = 1.000f,
     .most_rows = 4},
}, {
    /* `graze-smooth`, N = 1 */
    {.onset = 1.436f, .overlap = 1.291f, .coarseness = 1.385f, .interleaving = 0.227f,
     .fade_rate = 2.453f, .level_blur = 0.677f, .cells_per_texel = 1.696f, .extra_cells = -0.095f,
     .ramp = 3.491f, .ramp_loss = 0.710f, .few_cells_stretch = 0.073f, .turn = 1.085f,
     .turn_shear_damping = 0.618f, .turn_circle_damping = 0.167f, .reach = 1.937f, .taper = 0.115f,
     .most_rows = 3},
    /* `graze-smooth`, N = 2 */
    {.onset = 1.501f, .overlap = 1.021f, .coarseness = 1.471f, .interleaving = 0.448f,
     .fade_rate = 2.600f, .level_blur = 0.442f, .cells_per_texel = 0.969f, .extra_cells = 0.173f,
     .ramp = 2.594f, .ramp_loss = 0.033f, .few_cells_stretch = 0.210f, .turn = 1.025f,
     .turn_shear_damping = 0.451f, .turn_circle_damping = 0.255f, .reach = 1.148f, .taper = 0.097f,
     .most_rows = 3},
    /* `graze-smooth`, N = 4 */
    {.onset = 0.908f, .overlap = 1.072f, .coarseness = 3.031f, .interleaving = 0.349f,
     .fade_rate = 2.671f, .level_blur = 0.070f, .cells_per_texel = 1.181f, .extra_cells = 0.182f,
     .ramp = 3.788f, .ramp_loss = 0.487f, .few_cells_stretch = 0.213f, .turn = 0.981f,
     .turn_shear_damping = 0.426f, .turn_circle_damping = 0.184f, .reach = 1.267f, .taper = 0.049f,
     .most_rows = 3},
    /* `graze-smooth`, N = 8 */
    {.onset = 0.756f, .overlap = 1.091f, .coarseness = 4.818f, .interleaving = 0.198f,
     .fade_rate = 3.804f, .level_blur = 0.140f, .cells_per_texel = 1.460f, .extra_cells = 0.006f,
     .ramp = 7.555f, .ramp_loss = 3.804f, .few_cells_stretch = 0.126f, .turn = 1.250f,
     .turn_shear_damping = 0.402f, .turn_circle_damping = 0.247f, .reach = 1.351f, .taper = 0.017f,
     .most_rows = 3},
    /* `graze-smooth`, N = 16 */
    {.onset = 0.851f, .overlap = 0.882f, .coarseness = 8.169f, .interleaving = 0.323f,
     .fade_rate = 5.595f, .level_blur = 0.581f, .cells_per_texel = 1.837f, .extra_cells = 0.143f,
     .ramp = 5.316f, .ramp_loss = 1.787f, .few_cells_stretch = 0.073f, .turn = 1.171f,
     .turn_shear_damping = 0.540f, .turn_circle_damping = 0.202f, .reach = 1.956f, .taper = 0.463f,
     .most_rows = 3},
}}, {{
    /* `graze`, dense, N = 1 */
    {.onset = 6.100f, .overlap = 0.638f, .coarseness = 1.179f, .interleaving = 0.070f,
     .fade_rate = 2.034f, .level_blur = 0.350f, .cells_per_texel = 0.538f, .extra_cells = 0.207f,
     .ramp = 2.300f, .ramp_loss = 0.047f, .few_cells_stretch = 0.077f, .late_coarseness = 1.822f,
     .reach = 1.000f, .most_rows = 4},
    /* `graze`, dense, N = 2 */
    {.onset = 3.156f, .overlap = 1.803f, .coarseness = 1.192f, .interleaving = 0.304f,
     .fade_rate = 2.231f, .level_blur = 0.360f, .cells_per_texel = 1.127f, .extra_cells = 0.085f,
     .ramp = 3.190f, .ramp_loss = 0.077f, .few_cells_stretch = 0.103f, .late_coarseness = 1.518f,
     .reach = 1.000f, .most_rows = 4},
    /* `graze`, dense, N = 4 */
    {.onset = 2.245f, .overlap = 1.506f, .coarseness = 2.052f, .interleaving = 0.333f,
     .fade_rate = 3.444f, .level_blur = 0.593f, .cells_per_texel = 1.069f, .extra_cells = 0.319f,
     .ramp = 6.392f, .ramp_loss = 0.065f, .few_cells_stretch = 0.160f, .late_coarseness = 2.766f,
     .reach = 1.000f, .most_rows = 4},
    /* `graze`, dense, N = 8 */
    {.onset = 1.812f, .overlap = 1.380f, .coarseness = 1.944f, .interleaving = 0.409f,
     .fade_rate = 3.736f, .level_blur = 0.605f, .cells_per_texel = 1.088f, .extra_cells = 0.199f,
     .ramp = 4.623f, .ramp_loss = 0.185f, .few_cells_stretch = 0.289f, .late_coarseness = 3.406f,
     .reach = 1.000f, .most_rows = 4},
    /* `graze`, dense, N = 16 */
    {.onset = 2.500f, .overlap = 1.104f, .coarseness = 2.060f, .interleaving = 0.353f,
     .fade_rate = 5.869f, .level_blur = 0.467f, .cells_per_texel = 0.927f, .extra_cells = 0.357f,
     .ramp = 7.520f, .ramp_loss = 0.673f, .few_cells_stretch = 0.278f, .late_coarseness = 3.356f,
     .reach = 1.000f, .most_rows = 4},
}, {
    /* `graze-smooth`, dense, N = 1 */
    {.onset = 5.305f, .overlap = 0.614f, .coarseness = 1.752f, .interleaving = 0.041f,
     .fade_rate = 2.082f, .level_blur = 0.365f, .cells_per_texel = 0.513f, .extra_cells = 0.143f,
     .ramp = 2.692f, .ramp_loss = 0.006f, .few_cells_stretch = 0.085f, .turn = 1.083f,
     .turn_shear_damping = 0.477f, .turn_circle_damping = 0.216f, .reach = 1.030f, .taper = 0.004f,
     .most_rows = 3},
    /* `graze-smooth`, dense, N = 2 */
    {.onset = 2.379f, .overlap = 1.127f, .coarseness = 1.726f, .interleaving = 0.450f,
     .fade_rate = 2.506f, .level_blur = 0.644f, .cells_per_texel = 1.183f, .extra_cells = 0.147f,
     .ramp = 2.350f, .ramp_loss = 0.064f, .few_cells_stretch = 0.158f, .turn = 1.183f,
     .turn_shear_damping = 0.405f, .turn_circle_damping = 0.339f, .reach = 1.097f, .taper = 0.078f,
     .most_rows = 3},
    /* `graze-smooth`, dense, N = 4 */
    {.onset = 0.996f, .overlap = 1.167f, .coarseness = 4.804f, .interleaving = 0.320f,
     .fade_rate = 2.825f, .level_blur = 0.076f, .cells_per_texel = 1.083f, .extra_cells = 0.206f,
     .ramp = 3.618f, .ramp_loss = 0.586f, .few_cells_stretch = 0.222f, .turn = 1.105f,
     .turn_shear_damping = 0.447f, .turn_circle_damping = 0.209f, .reach = 1.254f, .taper = 0.021f,
     .most_rows = 3},
    /* `graze-smooth`, dense, N = 8 */
    {.onset = 0.964f, .overlap = 1.210f, .coarseness = 5.083f, .interleaving = 0.349f,
     .fade_rate = 2.875f, .level_blur = 0.082f, .cells_per_texel = 1.115f, .extra_cells = 0.214f,
     .ramp = 3.616f, .ramp_loss = 0.563f, .few_cells_stretch = 0.224f, .turn = 1.202f,
     .turn_shear_damping = 0.408f, .turn_circle_damping = 0.229f, .reach = 1.272f, .taper = 0.000f,
     .most_rows = 3},
    /* `graze-smooth`, dense, N = 16 */
    {.onset = 0.934f, .overlap = 0.639f, .coarseness = 16.620f, .interleaving = 0.236f,
     .fade_rate = 6.970f, .level_blur = 0.517f, .cells_per_texel = 1.762f, .extra_cells = 0.155f,
     .ramp = 7.242f, .ramp_loss = 2.262f, .few_cells_stretch = -0.060f, .turn = 0.849f,
     .turn_shear_damping = 0.525f, .turn_circle_damping = 0.205f, .reach = 1.962f, .taper = 0.428f,
     .most_rows = 3},
}}};
// clang-format on
