/* Streams an entry's XML through a table of the elements that matter. Prefixes of names are
 * ignored: an element's place tells it from its namesakes in other extensions. */
#ifndef PHONG_FORMATS_3MF_XML_H
#define PHONG_FORMATS_3MF_XML_H

#include "formats/3mf/window.h"

enum { XML_TOP = 0, XML_LEAF = -1 };

typedef struct xml_reader xml_reader;

typedef struct xml_rule {
    int parent; /* a state, or XML_TOP */
    int state;  /* for its children, or XML_LEAF */
    const char *name;
    phong_status (*start)(xml_reader *xml); /* may be NULL */
} xml_rule;

struct xml_reader {
    package *zip;
    const xml_rule *rules; /* end with one that has no name; frequent ones come first */
    void *context;
    phong_error *error;

    const char *element;           /* the one that is starting */
    const char *const *attributes; /* its names and values in turn, and then NULL */

    xml_window window;
    int states[MAX_XML_DEPTH + 1]; /* by depth */
};

/* The caller sets the reader's first four fields, and zeroes the rest. */
phong_status ph_xml_read(xml_reader *xml, uint32_t entry, int thread);

#define XML_FAIL(xml, ...) WINDOW_FAIL(&(xml)->window, __VA_ARGS__)

/* An attribute of the present element; empty if it is absent. */
const char *ph_xml_text(const xml_reader *xml, const char *name);

/* From count_at_least up to *count numbers, which becomes how many there are. */
phong_status ph_xml_numbers(xml_reader *xml, const char *name, size_t count_at_least,
                            double *values, size_t *count);
phong_status ph_xml_number(xml_reader *xml, const char *name, double *value);

/* A whole number below 2^31. The second leaves the index alone if the attribute is absent. */
phong_status ph_xml_index(xml_reader *xml, const char *name, uint32_t *index);
phong_status ph_xml_optional_index(xml_reader *xml, const char *name, uint32_t *index);

/* A key for a name_map, made of the numbers in a variable. */
#define KEY_OF(numbers) ((word){(const char *)&(numbers), sizeof(numbers)})

#endif
