#ifndef PHONG_BASE_CORES_H
#define PHONG_BASE_CORES_H

/* The cores that this process may use, by its affinity and its container's quota. */
int ph_usable_cores(void);

#endif
