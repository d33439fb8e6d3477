/* The contracts of the binary cursor, in ACSL, which ci/prove checks against the real code. The only input that a
 * contract calls readable is the cursor's span, so a function that proves reads no other. */

#define POSITION(c) (c)->p, (c)->left, (c)->offset
#define BEFORE(value) \at(value, Pre)

/* The span can be read, and the offset of its end can be counted. */
#define SOUND(c) (\valid_read(c) && \valid_read((c)->ps) && \valid_read((c)->p + (0 .. (c)->left - 1)) && \
                  (c)->offset + (c)->left <= UINT64_MAX)
/* The span of `to` is a tail of what `from` had: no longer, and with the same end. */
#define TAIL(to, from) ((to)->left <= BEFORE((from)->left) && \
                        (to)->p + (to)->left == BEFORE((from)->p + (from)->left) && \
                        (to)->offset + (to)->left == BEFORE((from)->offset + (from)->left))
#define MOVED_ON(c) TAIL(c, c)
/* It is the tail after n bytes. */
#define REST(to, from, n) (TAIL(to, from) && (to)->left == BEFORE((from)->left) - (n))
/* It is the first n bytes. */
#define FRONT(to, from, n) ((to).left == (n) && (to).p == BEFORE((from)->p) && \
                            (to).offset == BEFORE((from)->offset) && (to).ps == BEFORE((from)->ps))
/* The contract of a read that moves `c` on, and stores a result outside it. */
#define READS(c, result) requires SOUND(c) && \valid(c) && \valid(result) && \separated(c, result); \
                         assigns POSITION(c), *(result); ensures MOVED_ON(c)
#define ASKS(c) requires SOUND(c); assigns \nothing

#include "assumed.h"
#include "core/cur.c"

/* ---- Assumed: a report changes no cursor ---- */

//@ ASKS(c);
void pv_report_short(const pv_cur *c, uint64_t count, size_t size, const char *field);
//@ ASKS(span);
void pv_explain_span(const pv_cur *span, pv_field_kind kind, const char *field, uint64_t value);
//@ assigns \nothing;
void pv_flag(pv_parse *ps, pv_rule rule, pv_place place, const char *format, ...);

/* ---- Proved ---- */

/*@ assigns \nothing;
    ensures \result.p == (const uint8_t *)data && \result.left == size && \result.offset == 0 && \result.ps == ps; */
static inline pv_cur pv_cur_open(pv_parse *ps, const void *data, size_t size);
//@ ASKS(c); ensures \result == c->left;
static inline size_t pv_left(const pv_cur *c);
//@ ASKS(c);
static inline bool pv_at_end(const pv_cur *c);
//@ ASKS(c);
static inline pv_place pv_here(const pv_cur *c);
//@ assigns \nothing;
static inline pv_place pv_offset_place(uint64_t offset);
//@ requires \valid_read(ps); assigns \nothing;
static inline bool pv_explaining(const pv_parse *ps);
//@ ASKS(c); ensures \result.data == (const char *)c->p && \result.size == c->left;
static inline pv_string pv_unread(const pv_cur *c);

//@ requires 1 <= width <= 8 && \valid_read(p + (0 .. width - 1)); assigns \nothing;
static inline uint64_t pv_load(const uint8_t *p, size_t width, bool big_endian);
//@ requires 1 <= width <= 8 && \valid_read((const uint8_t *)bytes.data + (0 .. bytes.size - 1)); assigns \nothing;
static inline uint64_t pv_uint_in(pv_string bytes, size_t offset, size_t width, bool big_endian);

//@ ASKS(c); ensures \result != 0 <==> 0 <= count * size <= c->left;
static inline bool pv_has(const pv_cur *c, uint64_t count, size_t size);
//@ ASKS(c); ensures \result != 0 <==> 0 <= count * size <= c->left;
static inline bool pv_need(const pv_cur *c, uint64_t count, size_t size, const char *field);

//@ requires SOUND(c) && \valid(c) && size <= c->left; assigns POSITION(c); ensures REST(c, c, size);
static inline void pv_move_on(pv_cur *c, size_t size);
//@ READS(c, child); ensures \result != 0 ==> REST(c, c, count * size) && FRONT(*child, c, count * size);
static inline bool pv_take(pv_cur *c, uint64_t count, size_t size, const char *region, pv_cur *child);
/*@ requires SOUND(c) && \valid(c) && size <= c->left; assigns POSITION(c);
    ensures REST(c, c, size) && FRONT(\result, c, size); */
static pv_cur advance(pv_cur *c, size_t size);
/*@ requires SOUND(c) && \valid(moved) && (moved == c || \separated(moved, c)); assigns *moved;
    ensures \result != 0 <==> distance <= BEFORE(c->left);
    ensures \result != 0 ==> moved->p == BEFORE(c->p) + distance && moved->ps == BEFORE(c->ps);
    ensures \result != 0 ==> moved->left == BEFORE(c->left) - distance;
    ensures \result != 0 ==> moved->offset == BEFORE(c->offset) + distance; */
static inline bool pv_ahead(const pv_cur *c, uint64_t distance, pv_cur *moved);
//@ requires SOUND(c) && 1 <= width <= 8 && \valid(value); assigns *value;
static inline bool pv_peek(const pv_cur *c, uint64_t distance, size_t width, uint64_t *value);

//@ requires 1 <= width <= 8; READS(c, value);
bool pv_uint_slowly(pv_cur *c, size_t width, const char *field, uint64_t *value);
//@ requires 1 <= width <= 8; READS(c, value);
static inline bool pv_uint(pv_cur *c, size_t width, const char *field, uint64_t *value);
//@ READS(c, value);
static inline bool pv_u64(pv_cur *c, const char *field, uint64_t *value);
//@ READS(c, value);
static inline bool pv_u32(pv_cur *c, const char *field, uint32_t *value);

//@ requires \valid(value); assigns *value; ensures \result <= 4;
static size_t short_uleb(uint64_t bytes, uint64_t *value);
//@ READS(c, value);
bool pv_long_uleb(pv_cur *c, const char *field, uint64_t *value);
//@ READS(c, value);
static inline bool pv_uleb(pv_cur *c, const char *field, uint64_t *value);

/*@ requires SOUND(c) && \valid(c) && 1 <= width <= 8 && \valid(values);
    requires \separated(c, values); ensures MOVED_ON(c); */
bool pv_uint_array(pv_cur *c, uint64_t count, size_t width, const char *field, pv_arena *arena, uint64_t **values);
//@ requires SOUND(c) && \valid(c); assigns POSITION(c); ensures MOVED_ON(c);
bool pv_explain_counts(pv_cur *c, uint64_t count, const char *field);
/*@ requires SOUND(c) && \valid(c) && \valid(values) && \valid(sum);
    requires \separated(c, values, sum); ensures MOVED_ON(c); */
static inline bool pv_count_array(pv_cur *c, uint64_t count, const char *field, pv_arena *arena, uint64_t **values,
                                  uint64_t *sum);

/* Like READS, and the string is the n bytes that `c` moved past. */
#define READS_STRING(c, string, n) requires SOUND(c) && \valid(c) && \valid(string) && \separated(c, string); \
    assigns *(c), *(string); ensures MOVED_ON(c) && (c)->ps == BEFORE((c)->ps); \
    ensures \result != 0 ==> (string)->data == (const char *)BEFORE((c)->p) && (string)->size == (n)

//@ READS_STRING(c, string, size) && REST(c, c, size);
static inline bool pv_span(pv_cur *c, uint64_t size, pv_field_kind kind, const char *field, pv_string *string);
//@ READS_STRING(c, bytes, size) && REST(c, c, size);
static inline bool pv_bytes(pv_cur *c, uint64_t size, const char *field, pv_string *bytes);
//@ READS_STRING(c, text, size) && REST(c, c, size);
static inline bool pv_text(pv_cur *c, uint64_t size, const char *field, pv_string *text);
//@ requires c->left < UINT64_MAX; READS_STRING(c, text, BEFORE(c->left) - c->left - 1);
bool pv_c_string(pv_cur *c, const char *field, pv_string *text);

//@ ASKS(c); ensures \result <= c->left;
static inline size_t pv_distance_to(const pv_cur *c, char byte);
/*@ READS(c, separated);
    ensures \result.data == (const char *)BEFORE(c->p) && \result.size <= BEFORE(c->left) - c->left; */
pv_string pv_until(pv_cur *c, char separator, bool *separated);
//@ requires SOUND(c) && \valid(c); assigns *c; ensures MOVED_ON(c) && c->ps == BEFORE(c->ps);
bool pv_skip(pv_cur *c, uint64_t size, const char *field);
//@ requires SOUND(c) && \valid(c); assigns POSITION(c); ensures REST(c, c, \result);
size_t pv_skip_zeros(pv_cur *c, const char *field);
//@ ASKS(c);
static inline void pv_prefetch_input(const pv_cur *c);
