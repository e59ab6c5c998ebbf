enum { DENSE_BLUR_TAPS = 5, DENSE_HALVING_TAPS = 8 };
extern float graze_dense_blur[DENSE_BLUR_TAPS], graze_dense_halving[DENSE_HALVING_TAPS];
