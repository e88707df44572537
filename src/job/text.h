/* Text that is the same in every locale, and safe whatever bytes a name holds. */
#ifndef PHONG_JOB_TEXT_H
#define PHONG_JOB_TEXT_H

#include "phong.h"

#include <locale.h>
#include <stdio.h>

/* Between these two calls the calling thread has the C locale. False when memory runs out. */
typedef struct plain_locale {
    locale_t plain, previous;
} plain_locale;

bool ph_locale_enter(plain_locale *self);
void ph_locale_leave(plain_locale *self);

/* A stream into memory. While it is open, the calling thread has the C locale. */
typedef struct memory_text {
    FILE *stream;
    char *text;
    size_t size;
    plain_locale locale;
} memory_text;

/* False when memory runs out. */
bool ph_text_open(memory_text *self);
/* The text, for free(); NULL if memory ran out. */
char *ph_text_close(memory_text *self);

/* Between commas, each with the digits that give it back exactly. */
void ph_write_numbers(FILE *stream, const double *numbers, size_t count);

enum { REPLACEMENT_CHARACTER = 0xfffd };

/* Steps over one character. A byte that is not UTF-8 gives the replacement character. */
uint32_t ph_next_character(const unsigned char **text);
bool ph_is_utf8(const char *text);

/* Writes one line of text from anywhere, made harmless for a terminal, after a label. */
void ph_write_line(FILE *stream, const char *label, const char *text);

#endif
