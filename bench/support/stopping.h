/* What happens when a signal asks the process to stop. */
#ifndef BENCH_SUPPORT_STOPPING_H
#define BENCH_SUPPORT_STOPPING_H

typedef void stop_action(void);

/* SIGINT, SIGTERM, SIGHUP and SIGQUIT then run the action, which may be NULL, before they end the
 * process. It runs in a signal handler. Returns the one that it replaces. */
stop_action *set_stop_action(stop_action *action);
/* For another sudden end than by those. */
void run_stop_action(void);
/* A signal that arrives between these takes effect at the second. Pairs may nest. */
void defer_stop(void);
void allow_stop(void);

#endif
