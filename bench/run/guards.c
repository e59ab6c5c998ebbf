#include "guards.h"

#include "contenders/faults.h"

/* Only a margin's nearest bytes are looked at, once for every call. The rest of it keeps a long
 * overrun out of the heap. */
enum { GUARD_BYTES = 256, MARGIN_BYTES = 1 << 17 };

/* It varies, so that no one colour can be written over it unseen. */
static const uint8_t *guard_pattern(void) {
    static _Thread_local uint8_t pattern[GUARD_BYTES];
    if (!pattern[0])
        for (size_t i = 0; i < GUARD_BYTES; i++)
            pattern[i] = (uint8_t)(167 * i + 93);
    return pattern;
}

guarded guarded_new(size_t most) {
    return (guarded){
        (uint8_t *)allocate(most + 2UL * MARGIN_BYTES, "a plug-in's output") + MARGIN_BYTES, 0};
}

void guarded_clear(guarded *copy) {
    release(copy->bytes - MARGIN_BYTES);
}

void guarded_fill(guarded *copy, const void *bytes, size_t size) {
    copy->size = size;
    memcpy(copy->bytes - GUARD_BYTES, guard_pattern(), GUARD_BYTES);
    memcpy(copy->bytes, bytes, size);
    memcpy(copy->bytes + size, guard_pattern(), GUARD_BYTES);
}

void guarded_check(const guarded *copy) {
    if (memcmp(copy->bytes + copy->size, guard_pattern(), GUARD_BYTES) != 0)
        abandon_call("wrote past the end of its output");
    if (memcmp(copy->bytes - GUARD_BYTES, guard_pattern(), GUARD_BYTES) != 0)
        abandon_call("wrote before the start of its output");
}
