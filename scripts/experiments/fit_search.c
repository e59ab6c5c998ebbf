/* Beyer and Sendhoff's matrix adaptation (2017). It learns which unknowns must move together, as
 * they must to follow the edge of a limit. */
#include "fit_search.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>

enum { CHILDREN = 16 };
static const double PARENT_WEIGHTS[] = {0.33, 0.22, 0.16, 0.12, 0.08, 0.05, 0.03, 0.01};
#define EFFECTIVE_PARENTS 4.8
#define PATH_RATE 0.35
#define MATRIX_RATE 0.04

typedef struct child {
    double cost, normals[MAX_UNKNOWNS], step[MAX_UNKNOWNS];
    float values[MAX_UNKNOWNS];
} child;

/* A child is the mean, plus the matrix times unit normals. */
typedef struct distribution {
    size_t count;
    double mean[MAX_UNKNOWNS], matrix[MAX_UNKNOWNS][MAX_UNKNOWNS];
    double path[MAX_UNKNOWNS]; /* the recent parents' normals, smoothed */
} distribution;

static int by_cost(const void *a, const void *b) {
    double difference = ((const child *)a)->cost - ((const child *)b)->cost;
    return (difference > 0) - (difference < 0);
}

static double unit_normal(GRand *random) {
    return sqrt(-2 * log(1 - g_rand_double(random))) * cos(2 * G_PI * g_rand_double(random));
}

static child draw_child(const distribution *from, const unknown *unknowns, GRand *random) {
    child next = {0};
    for (size_t k = 0; k < from->count; k++)
        next.normals[k] = unit_normal(random);
    for (size_t i = 0; i < from->count; i++) {
        for (size_t k = 0; k < from->count; k++)
            next.step[i] += from->matrix[i][k] * next.normals[k];
        double value = round(1000 * (from->mean[i] + next.step[i])) / 1000;
        *unknowns[i].value = next.values[i] =
            (float)CLAMP(value, unknowns[i].low, unknowns[i].high);
    }
    return next;
}

/* The matrix leans towards the parents' steps, and grows while they keep to one direction. */
static void follow_parents(distribution *to, const unknown *unknowns, const child *ranked) {
    double path_squared = 0;
    for (size_t i = 0; i < to->count; i++) {
        double step = 0, normal = 0;
        for (size_t p = 0; p < G_N_ELEMENTS(PARENT_WEIGHTS); p++) {
            step += PARENT_WEIGHTS[p] * ranked[p].step[i];
            normal += PARENT_WEIGHTS[p] * ranked[p].normals[i];
        }
        to->mean[i] = CLAMP(to->mean[i] + step, unknowns[i].low, unknowns[i].high);
        to->path[i] = (1 - PATH_RATE) * to->path[i] +
                      sqrt(EFFECTIVE_PARENTS * PATH_RATE * (2 - PATH_RATE)) * normal;
        path_squared += to->path[i] * to->path[i];
    }
    double growth = exp(PATH_RATE / 2 * (sqrt(path_squared / (double)to->count) - 1));
    for (size_t i = 0; i < to->count; i++)
        for (size_t k = 0; k < to->count; k++) {
            double lean = 0;
            for (size_t p = 0; p < G_N_ELEMENTS(PARENT_WEIGHTS); p++)
                lean += PARENT_WEIGHTS[p] * ranked[p].step[i] * ranked[p].normals[k];
            to->matrix[i][k] =
                growth * (to->matrix[i][k] + MATRIX_RATE * (lean - to->matrix[i][k]));
        }
}

void minimise(const unknown *unknowns, size_t count, int generations, double (*cost)(void *),
              void *data) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    distribution belief = {.count = count};
    child best = {.cost = cost(data)};
    for (size_t i = 0; i < count; i++) {
        belief.mean[i] = best.values[i] = *unknowns[i].value;
        belief.matrix[i][i] = 0.04 * fmax(fabs(belief.mean[i]), 0.2);
    }
    for (int generation = 0; generation < generations; generation++) {
        child children[CHILDREN];
        for (child *next = children; next < children + CHILDREN; next++) {
            *next = draw_child(&belief, unknowns, random);
            next->cost = cost(data);
        }
        qsort(children, CHILDREN, sizeof *children, by_cost);
        best = children[0].cost < best.cost ? children[0] : best;
        follow_parents(&belief, unknowns, children);
    }
    for (size_t i = 0; i < count; i++)
        *unknowns[i].value = best.values[i];
}
