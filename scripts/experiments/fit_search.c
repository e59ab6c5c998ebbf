#include "fit_search.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>

enum { CHILDREN = 16 };
static const double PARENT_WEIGHTS[] = {0.35, 0.25, 0.2, 0.12, 0.08};

typedef struct child {
    double cost, steps[MAX_UNKNOWNS];
    float values[MAX_UNKNOWNS];
} child;

/* What the search believes of one unknown. */
typedef struct estimate {
    double mean, spread, drift;
} estimate;

static int by_cost(const void *a, const void *b) {
    double difference = ((const child *)a)->cost - ((const child *)b)->cost;
    return (difference > 0) - (difference < 0);
}

static double unit_normal(GRand *random) {
    return sqrt(-2 * log(1 - g_rand_double(random))) * cos(2 * G_PI * g_rand_double(random));
}

/* The spread grows while the best children lie far out, or keep to one side. */
static void follow_best(estimate *belief, const unknown *bounds, const child *ranked,
                        size_t index) {
    double step = 0, squared = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(PARENT_WEIGHTS); i++) {
        step += PARENT_WEIGHTS[i] * ranked[i].steps[index];
        squared += PARENT_WEIGHTS[i] * pow(ranked[i].steps[index], 2);
    }
    belief->mean = CLAMP(belief->mean + belief->spread * step, bounds->low, bounds->high);
    belief->drift = 0.7 * belief->drift + 1.4 * step;
    belief->spread *= exp(0.12 * (squared - 1) + 0.04 * (pow(belief->drift, 2) - 1) - 0.02);
}

void minimise(const unknown *unknowns, size_t count, int generations, double (*cost)(void *),
              void *data) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    estimate beliefs[MAX_UNKNOWNS];
    child best = {.cost = cost(data)};
    for (size_t i = 0; i < count; i++) {
        best.values[i] = *unknowns[i].value;
        beliefs[i] = (estimate){best.values[i], 0.12 * fmax(fabsf(best.values[i]), 0.2), 0};
    }
    for (int generation = 0; generation < generations; generation++) {
        child children[CHILDREN];
        for (child *next = children; next < children + CHILDREN; next++) {
            for (size_t i = 0; i < count; i++) {
                next->steps[i] = (next - children) % 2 ? -next[-1].steps[i] : unit_normal(random);
                double value = round(1000 * (beliefs[i].mean + beliefs[i].spread * next->steps[i]));
                *unknowns[i].value = next->values[i] =
                    (float)CLAMP(value / 1000, unknowns[i].low, unknowns[i].high);
            }
            next->cost = cost(data);
        }
        qsort(children, CHILDREN, sizeof *children, by_cost);
        best = children[0].cost < best.cost ? children[0] : best;
        for (size_t i = 0; i < count; i++)
            follow_best(&beliefs[i], &unknowns[i], children, i);
    }
    for (size_t i = 0; i < count; i++)
        *unknowns[i].value = best.values[i];
}
