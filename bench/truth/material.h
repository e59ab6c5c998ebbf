/* Truth for the pixels that show one material. */
#ifndef BENCH_TRUTH_MATERIAL_H
#define BENCH_TRUTH_MATERIAL_H

#include "quality/truth.h"

/* Sets those pixels of `exact`, or counts them as left out. */
void integrate_material(const bench_workload *workload, size_t index, reference weighting,
                        double density, truth *exact);

#endif
