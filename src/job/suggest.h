/* "Did you mean ...?" for a word that is none of those known. */
#ifndef PHONG_JOB_SUGGEST_H
#define PHONG_JOB_SUGGEST_H

#include "base/error.h"

/* Start with only the word, and then show it each known word. */
typedef struct suggestion {
    const char *word;
    const char *nearest; /* NULL while none is near; not terminated */
    size_t nearest_length, distance;
} suggestion;

void ph_suggestion_consider(suggestion *search, const char *known, size_t length);
/* Choices are spelled as "phong|gouraud|flat", or "[on|off]". */
void ph_suggestion_consider_all(suggestion *search, const char *choices);

/* Says "unknown KIND 'word'", and then the nearest word after prefix, or else the advice. */
void ph_suggestion_report(const suggestion *search, const char *kind, const char *prefix,
                          const char *advice, phong_error *error);

/* The word's place among the choices, or -1. */
int ph_place_of_choice(const char *word, const char *choices);
/* The same, but a word that is not there is an error that suggests the nearest. */
phong_status ph_find_choice(const char *word, const char *choices, const char *kind, int *index,
                            phong_error *error);

#endif
