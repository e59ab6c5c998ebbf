/* The memory behind an input: made when a case first needs it, and shared by its other cases. */
#ifndef BENCH_STOCK_H
#define BENCH_STOCK_H

#include "cases.h"

typedef struct stock {
    const input *on;
    uint64_t hash;
    subject *shown;
    workload *load, *shifted;
    truth *exact, *shifted_exact;
    pyramid *chains[PYRAMID_KINDS];
} stock;

stock *stock_new(const input *on);
void stock_free(stock *held);
/* `held` if it is this input's; otherwise it is freed, and a new one made. */
stock *restock(stock *held, const input *on);
/* Covered pixels, or a build's level-0 texels. */
double stock_items(const stock *held);
trial *start_trial(stock *held, const approach *how);
/* Makes both truths, and the shifted frame that flicker needs. */
void stock_truth(stock *held, reference weighting);

#endif
