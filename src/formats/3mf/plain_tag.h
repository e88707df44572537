/* The tags that make up nearly all of a mesh, such as <vertex x="1" y="2" z="3"/>: empty elements
 * on one line, in ASCII and with no entity. Expat takes several times as long over them. */
#ifndef PHONG_FORMATS_3MF_PLAIN_TAG_H
#define PHONG_FORMATS_3MF_PLAIN_TAG_H

#include <stddef.h>

enum { MAX_PLAIN_ATTRIBUTES = 12 };

typedef struct plain_tag {
    const char *name;
    const char *attributes[2 * MAX_PLAIN_ATTRIBUTES + 1]; /* names and values in turn, then NULL */
    size_t lines_before;
} plain_tag;

/* Reads white space and one such tag from text that ends with a NUL, and ends the tag's strings in
 * place. Returns the bytes taken, or 0 for any other text, which it leaves as it is. */
size_t ph_take_plain_tag(char *start, plain_tag *tag);

#endif
