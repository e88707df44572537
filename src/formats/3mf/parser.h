/* The pugixml parser, for C. */
#ifndef PHONG_FORMATS_3MF_PARSER_H
#define PHONG_FORMATS_3MF_PARSER_H

#include "phong.h"

#ifdef __cplusplus
extern "C" {
#endif

struct xml_element {
    const char *name;
    const char *const *attributes; /* names and values in turn, and then NULL */
    size_t depth;                  /* 0 at the top */
    size_t offset;                 /* of its name in the text, as UTF-8 */
};

struct xml_text {
    const char *bytes;
    size_t size;
    bool is_wide; /* UTF-16, and not UTF-8 */
    /* Gets the elements in order, until it fails. Their strings last until the parser returns. */
    phong_status (*visit)(void *context, const struct xml_element *element);
    void *context;

    /* The parser sets these. */
    bool is_closed;    /* no element is left open at the end */
    const char *fault; /* NULL, or why nothing was visited */
    size_t fault_offset;
};

/* Gives the visitor's failure, or PHONG_ERROR_MEMORY. Elements that are left open are no fault. */
phong_status ph_xml_parse(struct xml_text *source);

#ifdef __cplusplus
}
#endif
#endif
