#include "stock.h"

#include "topology.h"

stock *stock_new(const input *on) {
    stock *held = g_new0(stock, 1);
    held->on = on;
    place_threads(get_topology()->threads);
    if (!on->world) {
        held->hash = hash_image(0, texture_image(on->texture, on->desc.format));
        return held;
    }
    held->shown = subject_new(on->world, on->texture, &on->desc);
    held->load = workload_new(held->shown, on->port, &on->lens);
    require_coverage(held->load);
    held->hash = hash_workload(held->load);
    return held;
}

void stock_free(stock *held) {
    g_clear_pointer(&held->exact, truth_free);
    g_clear_pointer(&held->shifted_exact, truth_free);
    g_clear_pointer(&held->load, workload_free);
    g_clear_pointer(&held->shifted, workload_free);
    g_clear_pointer(&held->shown, subject_free);
    for (int kind = 0; kind < PYRAMID_KINDS; kind++)
        pyramid_free(held->chains[kind]);
    g_free(held);
}

stock *restock(stock *held, const input *on) {
    if (held && held->on == on)
        return held;
    g_clear_pointer(&held, stock_free);
    return stock_new(on);
}

double stock_items(const stock *held) {
    return held->load ? (double)held->load->covered
                      : (double)held->on->port.width * held->on->port.height;
}

trial *start_trial(stock *held, const approach *how) {
    const contender *who = how->who;
    if (!is_builder(who))
        return is_painter(who) ? painter_new(how, held->load) : counter_new(how, held->load);
    const input *on = held->on;
    if (!held->chains[who->pyramid])
        held->chains[who->pyramid] =
            pyramid_new(texture_image(on->texture, on->desc.format), &on->desc, who->pyramid);
    return builder_new(how, &on->desc, held->chains[who->pyramid]);
}

void stock_truth(stock *held, reference weighting) {
    if (held->exact)
        return;
    viewport port = held->on->port;
    port.shift_x = 0.3;
    port.shift_y = 0.2;
    place_threads(get_topology()->threads);
    held->shifted = workload_new(held->shown, port, &held->on->lens);
    held->exact = truth_new(held->load, weighting, 1);
    held->shifted_exact = truth_new(held->shifted, weighting, 1);
    if (held->exact->left_out * 10 > held->load->covered)
        warn("%s: truth did not converge for %zu of %zu pixels, which are left out of the error "
             "figures",
             held->on->world->label, held->exact->left_out, held->load->covered);
}
