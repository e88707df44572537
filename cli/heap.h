#ifndef PHONG_CLI_HEAP_H
#define PHONG_CLI_HEAP_H

/* Sets malloc up for a process that draws one scene and ends. */
void ph_prepare_heap(void);

#endif
