/* One run of the helper program. Nothing here waits past the request's time limit, raises a signal
 * or needs the program's exit status, so the caller's signal handling makes no difference. */
#ifndef PHONG_FORMATS_ASSIMP_HELPER_H
#define PHONG_FORMATS_ASSIMP_HELPER_H

#include "formats/assimp/protocol.h"
#include "formats/load.h"

#include <sys/types.h>

typedef struct helper {
    model_load *load;
    wire_request request;
    pid_t process; /* 0 until it runs */
    int socket;
    double seconds_left; /* only waiting for the program uses them up */
    uint64_t received;
} helper;

/* Sends the load's file. The helper needs stopping, by the same thread, also when this fails. */
phong_status ph_helper_start(helper *run, model_load *load, const char *program,
                             wire_request request);
void ph_helper_stop(helper *run);

phong_status ph_helper_receive(helper *run, void *bytes, size_t size);
/* Sets the pointer at array_address, whose array the caller frees also on failure. */
phong_status ph_helper_receive_array(helper *run, void *array_address, uint64_t count, size_t size);

/* Fills the scene from the program's records, none of which is taken on trust. */
phong_status ph_helper_read_answer(helper *run);

phong_status ph_helper_fail_memory(const helper *run);

#endif
