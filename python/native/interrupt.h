/* Noticing Ctrl-C in the middle of a call, where Python's own handler can only take note of it. */
#ifndef PHONG_PYTHON_INTERRUPT_H
#define PHONG_PYTHON_INTERRUPT_H

#include <stdbool.h>

/* A flag that SIGINT sets until the watch ends. NULL outside the main thread, which alone gets
 * KeyboardInterrupt, and when the signal has no handler. */
const volatile int *ph_py_watch_interrupts(void);

/* Takes that result, and tells whether the signal came. */
bool ph_py_end_watch(const volatile int *flag);

#endif
