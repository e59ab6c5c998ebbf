/* Hashes, sines and means. The first two must give the same bits on every platform. */
#include "support.h"

#include <math.h>
#include <stdlib.h>

static uint64_t mix(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
    return hash ^ hash >> 29;
}

/* Stored results hold these values, so the function can never change. */
uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t count) {
    const uint8_t *at = bytes;
    uint64_t word;
    hash = mix(hash, count);
    for (; count >= sizeof word; count -= sizeof word, at += sizeof word) {
        memcpy(&word, at, sizeof word);
        hash = mix(hash, word);
    }
    word = 0;
    if (count)
        memcpy(&word, at, count);
    return mix(hash, word);
}

double sine_of_turns(double turns) {
    double x = 2 * G_PI * (turns - floor(turns + 0.5));
    double term = x;
    double sum = 0;
    for (int k = 2; k < 28; k += 2) {
        sum += term;
        term *= -x * x * (1.0 / (k * (k + 1)));
    }
    return sum;
}

static int by_value(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double sort_for_median(double *values, size_t count) {
    qsort(values, count, sizeof *values, by_value);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

void add_to_mean(geometric_mean *mean, double value) {
    if (!isnan(value))
        *mean = (geometric_mean){mean->log_sum + log(value), mean->count + 1};
}

double mean_value(geometric_mean mean) {
    return mean.count > 0 ? exp(mean.log_sum / mean.count) : NAN;
}
