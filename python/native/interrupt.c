#include "interrupt.h"

#include <signal.h>
#include <unistd.h>

static int was_interrupted;
static struct sigaction usual;

static void note_interrupt(int number) {
    __atomic_store_n(&was_interrupted, 1, __ATOMIC_RELAXED);
    usual.sa_handler(number);
}

const volatile int *ph_py_watch_interrupts(void) {
    if (gettid() != getpid() || sigaction(SIGINT, NULL, &usual) != 0 ||
        (usual.sa_flags & SA_SIGINFO) || usual.sa_handler == SIG_DFL || usual.sa_handler == SIG_IGN)
        return NULL;
    struct sigaction watching = usual;
    watching.sa_handler = note_interrupt;
    __atomic_store_n(&was_interrupted, 0, __ATOMIC_RELAXED);
    return sigaction(SIGINT, &watching, NULL) == 0 ? &was_interrupted : NULL;
}

bool ph_py_end_watch(const volatile int *flag) {
    if (flag)
        (void)sigaction(SIGINT, &usual, NULL);
    return flag && __atomic_load_n(flag, __ATOMIC_RELAXED);
}
