/* A status, with the words that say which field caused it. */
#ifndef GRAZE_CORE_REFUSAL_H
#define GRAZE_CORE_REFUSAL_H

#include "common.h"

typedef struct refusal {
    graze_status status;
    const char *why;
} refusal;

#define ACCEPTED ((refusal){GRAZE_OK, "nothing was refused"})

#define REFUSE_IF(condition, error, words)                                                         \
    do {                                                                                           \
        if (condition)                                                                             \
            return (refusal){GRAZE_ERROR_##error, words};                                          \
    } while (0)

#define REFUSE_PAST(owner, field, last, type)                                                      \
    REFUSE_IF((unsigned)(owner)->field > (last), OPTION, #field " is not a " #type)

#define RETURN_IF_REFUSED(call)                                                                    \
    do {                                                                                           \
        refusal refusal_of_call = (call);                                                          \
        if (refusal_of_call.status != GRAZE_OK)                                                    \
            return refusal_of_call;                                                                \
    } while (0)

static inline graze_status explained(refusal found, const char **why) {
    if (why)
        *why = found.why;
    return found.status;
}

#endif
