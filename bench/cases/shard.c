#include "shard.h"

#include "names.h"

enum { MOST_SHARDS = 10000 };

typedef struct group_share {
    uint32_t group;
    double weight;
} group_share;

shard parse_shard(const char *text) {
    if (!text)
        return (shard){0};
    g_auto(GStrv) parts = g_strsplit(text, "/", -1);
    if (g_strv_length(parts) != 2)
        fail("--shard: '%s' is not I/N, such as 1/4", text);
    uint32_t count = parse_count("--shard's N", parts[1], 1, MOST_SHARDS);
    return (shard){parse_count("--shard's I", parts[0], 1, count), count, 0};
}

/* Each output counts once, however many back ends and threads this machine runs it on. */
static GArray *weigh_groups(const case_list *list, uint64_t *plan) {
    GArray *groups = g_array_new(FALSE, FALSE, sizeof(group_share));
    for (size_t i = 0; i < list->cases->len; i++) {
        const bench_case *item = case_at(list, i);
        if (i > 0 && must_agree(case_at(list, i - 1), item))
            continue;
        if (i == 0 || item->input->group != case_at(list, i - 1)->input->group)
            g_array_append_vals(groups, &(group_share){item->input->group, 0}, 1);
        g_array_index(groups, group_share, groups->len - 1).weight += case_weight(item);
        case_labels labels = labels_of(item);
        g_autoptr(GString) output = name_stem(&item->config);
        g_string_append_printf(output, "/%s/%s%s", labels.texture, labels.scene ? labels.scene : "",
                               item->variant);
        *plan = hash_bytes(*plan, output->str, output->len);
    }
    return groups;
}

static int heaviest_first(const void *a, const void *b) {
    double first = ((const group_share *)a)->weight;
    double second = ((const group_share *)b)->weight;
    return (first < second) - (first > second);
}

static bool is_in_groups(const bench_case *item, void *groups) {
    return g_hash_table_contains(groups, &item->input->group);
}

void keep_shard(case_list *list, shard *share) {
    g_autoptr(GArray) groups = weigh_groups(list, &share->plan);
    g_autoptr(GHashTable) kept = g_hash_table_new(g_int_hash, g_int_equal);
    g_autofree double *loads = g_new0(double, share->count);
    /* The sort is stable, so every machine deals alike. */
    g_array_sort(groups, heaviest_first);
    for (size_t i = 0; i < groups->len; i++) {
        group_share *next = &g_array_index(groups, group_share, i);
        uint32_t lightest = 0;
        for (uint32_t other = 1; other < share->count; other++)
            lightest = loads[other] < loads[lightest] ? other : lightest;
        loads[lightest] += next->weight;
        if (lightest + 1 == share->index)
            g_hash_table_add(kept, &next->group);
    }
    keep_cases(list, is_in_groups, kept);
    if (list->cases->len == 0)
        warn("shard %u/%u has no cases: those of one texture and scene stay together, which leaves "
             "%u to deal out",
             share->index, share->count, groups->len);
}
