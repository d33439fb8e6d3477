#include "demangle/demangle.h"

#include "demangle/cxx_parse.h"
#include "demangle/cxx_print.h"
#include "demangle/rust.h"

/* No part of the grammar makes more nodes of a byte. */
enum { NODES_PER_BYTE = 3, SPARE_NODES = 16 };
enum { STEPS_TO_START = 16 };

static void make_room_for_nodes(demangler *state, size_t count) {
    if (count <= state->node_capacity) return;
    free(state->nodes);
    free((void *)state->substitutions);
    state->nodes = allocated(malloc(count * sizeof(node)));
    state->substitutions = (node **)allocated(malloc(count * sizeof(node *)));
    state->node_capacity = count;
}

static void start_over(attempt *run) {
    *run = (attempt){.symbol = run->symbol, .steps = run->steps, .text = run->text};
}

static void read_cxx(demangler *state, attempt *run) {
    size_t capacity = (NODES_PER_BYTE * run->symbol.size) + SPARE_NODES;
    make_room_for_nodes(state, capacity);
    const parser fresh = {
        .run = run, .nodes = state->nodes, .substitutions = state->substitutions, .capacity = capacity};
    parser in = fresh;
    const node *root = parse_symbol(&in);
    if (run->status == NOT_MANGLED && in.met_ambiguous_scope) {
        start_over(run);
        in = fresh;
        in.scopes_are_types = true;
        root = parse_symbol(&in);
    }
    if (going(run)) print_symbol(run, root);
}

static void read_symbol(demangler *state, attempt *run) {
    if (peek_at(run, 1) == 'R') {
        read_rust_v0(run);
        return;
    }
    /* Rust goes first, since its legacy symbols are well-formed C++ ones too. */
    read_rust_legacy(run);
    if (run->status != NOT_MANGLED) return;
    start_over(run);
    read_cxx(state, run);
}

demangle_status demangle(demangler *state, pv_string symbol, demangled_symbol *result) {
    *result = (demangled_symbol){symbol, symbol};
    if (symbol.size < 3 || symbol.data[0] != '_' || !is_one_of(symbol.data[1], "ZRG")) return NOT_MANGLED;
    if (symbol.size > LONGEST_SYMBOL) return TOO_COSTLY;
    uint64_t allowed = STEPS_FOR_ANY_SYMBOL + (STEPS_PER_SYMBOL_BYTE * (uint64_t)symbol.size);
    if (allowed > MOST_STEPS_FOR_A_SYMBOL) allowed = MOST_STEPS_FOR_A_SYMBOL;
    if (allowed > state->steps) allowed = state->steps;
    if (!state->text) state->text = allocated(malloc(LONGEST_DEMANGLED));

    attempt run = {.symbol = symbol, .steps = allowed, .text = state->text};
    if (spend(&run, STEPS_TO_START)) read_symbol(state, &run);
    state->steps -= allowed - run.steps;
    if (run.size == 0) reject(&run);
    if (!going(&run)) return run.status;
    result->whole = (pv_string){run.text, run.size};
    result->bare = run.bare_end ? (pv_string){run.text + run.bare_start, run.bare_end - run.bare_start} : result->whole;
    return DEMANGLED;
}

void free_demangler(demangler *state) {
    free(state->text);
    free(state->nodes);
    free((void *)state->substitutions);
}
