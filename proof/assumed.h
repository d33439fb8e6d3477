/* What the proof takes on trust: the compiler's builtins, two functions of the C library, and the arena. WP knows
 * neither generic builtins nor void pointers, so a macro sends each call to a declaration with the cursor's types. */
#ifndef PV_PROOF_ASSUMED_H
#define PV_PROOF_ASSUMED_H

#include "core/parse.h"
#include "core/saturate.h"
#include "core/str.h"

/* Facts about bits, which WP does not teach Z3. */
/*@ axiomatic Bits {
    axiom mask: \forall integer a, b; 0 <= a && 0 <= b ==> 0 <= (a & b) <= a && (a & b) <= b;
    axiom shift_24: \forall integer byte, n; 0 <= byte <= 255 && 0 <= n <= 24 ==> (byte << n) <= UINT32_MAX;
    axiom shift_56: \forall integer byte, n; 0 <= byte <= 255 && 0 <= n <= 56 ==> (byte << n) <= UINT64_MAX;
    axiom shift_63: \forall integer bit, n; 0 <= bit <= 1 && 0 <= n <= 63 ==> (bit << n) <= UINT64_MAX;
    axiom top_bit: \forall integer bit; 0 <= bit <= 1 ==> (bit & 0x80) == 0;
} */

/*@ requires \valid(product); assigns *product;
    ensures \result != 0 <==> a * b > UINT64_MAX;
    ensures \result == 0 ==> *product == a * b; */
bool multiply(uint64_t a, uint64_t b, uint64_t *product);
#define __builtin_mul_overflow multiply

/*@ requires word != 0; assigns \nothing;
    ensures 0 <= \result < (word <= UINT32_MAX ? 32 : 64); */
int trailing_zeros(uint64_t word);
#define __builtin_ctzll trailing_zeros

//@ assigns \nothing;
uint64_t swap_bytes(uint64_t word);
#define __builtin_bswap64 swap_bytes

//@ requires \valid_read(byte); assigns \nothing;
void prefetch(const uint8_t *byte);
#define __builtin_prefetch prefetch

//@ requires size == 8 && \valid(to) && \valid_read(from + (0 .. 7)); assigns *to;
void copy_word(uint64_t *to, const uint8_t *from, size_t size);
#define memcpy copy_word

/*@ requires \valid_read(bytes + (0 .. size - 1)); assigns \nothing;
    ensures \result == \null || \exists integer i; 0 <= i < size && \result == bytes + i; */
const uint8_t *find_byte(const uint8_t *bytes, int byte, size_t size);
#define memchr find_byte

/*@ requires size == 8; assigns \nothing;
    ensures \result == \null || \valid(\result + (0 .. count - 1)); */
uint64_t *allocate(pv_arena *arena, uint64_t count, size_t size);
#define pv_arena_alloc allocate

//@ assigns \nothing;
static inline uint64_t pv_add_sat(uint64_t a, uint64_t b);

#endif
