/* Walks a YAML text through libyaml's events. The caller knows what must come next, so nothing nests deeper than its
 * schema, and no alias is ever followed. A call that fails has reported why, and returns false. */
#ifndef PV_FORMATS_MEMPROF_YAML_EVENTS_H
#define PV_FORMATS_MEMPROF_YAML_EVENTS_H

#include "core/lines.h"

#include <yaml.h>

typedef struct pv_yaml {
    pv_parse *ps;
    yaml_parser_t parser;
    yaml_event_t event; /* the next one to be taken */
    pv_lines fed;       /* has passed the lines that libyaml was given */
    pv_string unfed;    /* the rest of its current line */
    pv_lines explained;
    const char *key; /* the latest, for messages */
} pv_yaml;

/* `yaml` must not move. Close it either way. */
PV_MUST_USE bool pv_yaml_open(pv_yaml *yaml, const pv_cur *file);
void pv_yaml_close(pv_yaml *yaml);

/* Of the next event. */
pv_place pv_yaml_place(const pv_yaml *yaml);
static inline bool pv_yaml_at_list(const pv_yaml *yaml) { return yaml->event.type == YAML_SEQUENCE_START_EVENT; }
/* Whether the next event comes only because the text ends. */
bool pv_yaml_at_text_end(const pv_yaml *yaml);

/* Takes one value: a list's item, or a document's content. */
typedef bool (*pv_yaml_item_fn)(void *user);
/* Takes the value of the key that has this index. */
typedef bool (*pv_yaml_member_fn)(void *user, unsigned key);

typedef struct pv_yaml_schema {
    const char *what;        /* for messages: "a frame" */
    const char *const *keys; /* a NULL among them is no key */
    unsigned key_count;      /* at most 32 */
    uint32_t required;       /* a bit for each index */
    pv_yaml_member_fn read;
} pv_yaml_schema;

/* Reads every document that is not empty. */
PV_MUST_USE bool pv_yaml_documents(pv_yaml *yaml, pv_yaml_item_fn read, void *user);
/* No value at all counts as an empty list. */
PV_MUST_USE bool pv_yaml_list(pv_yaml *yaml, pv_yaml_item_fn read, void *user);
/* Sets a bit in `given` for each key that it had. It leaves the mapping's end for pv_yaml_next, so that the caller
 * can use what it has read before a later fault shows. */
PV_MUST_USE bool pv_yaml_mapping(pv_yaml *yaml, const pv_yaml_schema *schema, void *user, uint32_t *given);
/* Looks at a scalar, whose text lasts until pv_yaml_next. */
PV_MUST_USE bool pv_yaml_text(pv_yaml *yaml, pv_string *text);
PV_MUST_USE bool pv_yaml_next(pv_yaml *yaml);

/* These take a scalar in any spelling that LLVM reads. */
PV_MUST_USE bool pv_yaml_number(pv_yaml *yaml, uint64_t most, uint64_t *value);
PV_MUST_USE bool pv_yaml_flag(pv_yaml *yaml, bool *value);

#endif
