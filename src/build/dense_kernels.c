#include "dense_kernels.h"
float graze_dense_blur[DENSE_BLUR_TAPS] = {-.02f, .22f, .6f, .22f, -.02f},
      graze_dense_halving[DENSE_HALVING_TAPS] = {-.06f, .02f, .27f, .27f, .27f, .27f, .02f, -.06f};
