#include "stopping.h"

#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>
#include <unistd.h>

enum { SHELL_STATUS_OF_SIGNALS = 128 };

/* Atomic, as any thread may be given the signal. */
static stop_action *_Atomic current_action;
static atomic_int deferrals, received;

void run_stop_action(void) {
    stop_action *action = current_action;
    if (action)
        action();
}

static void stop_if_due(void) {
    if (!received || deferrals)
        return;
    run_stop_action();
    signal(received, SIG_DFL);
    raise(received);
    /* A container's first process ignores a signal that it has no handler for. */
    _exit(SHELL_STATUS_OF_SIGNALS + received);
}

static void on_signal(int number) {
    received = number;
    stop_if_due();
}

stop_action *set_stop_action(stop_action *action) {
    static const int SIGNALS[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    const struct sigaction handled = {.sa_handler = on_signal, .sa_flags = SA_RESTART | SA_NODEFER};
    for (size_t i = 0; i < sizeof SIGNALS / sizeof *SIGNALS; i++) {
        struct sigaction earlier;
        /* What nohup or a shell has turned off stays off. */
        if (sigaction(SIGNALS[i], NULL, &earlier) == 0 && earlier.sa_handler != SIG_IGN)
            sigaction(SIGNALS[i], &handled, NULL);
    }
    return atomic_exchange(&current_action, action);
}

void defer_stop(void) {
    /* Another thread may be running the action already. */
    if (deferrals++ == 0 && received)
        allow_stop();
}

void allow_stop(void) {
    deferrals--;
    stop_if_due();
}
