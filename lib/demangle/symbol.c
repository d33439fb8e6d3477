#include "demangle/symbol.h"

#include "demangle/cxx_parse.h"
#include "demangle/cxx_print.h"
#include "demangle/rust.h"

/* No production makes more nodes than this for each byte that it reads. */
enum { NODES_PER_BYTE = 3, SPARE_NODES = 16 };
enum { STEPS_TO_START = 16, BYTES_PER_NODE = sizeof(node) + sizeof(node *) };

static void free_nodes(pv_symbol_reader *state) {
    pv_release(state->ctx, state->nodes, state->node_capacity * BYTES_PER_NODE);
    state->nodes = NULL;
    state->node_capacity = 0;
}

/* One block holds the nodes, and after them the table of substitutions. */
static bool make_room_for_nodes(pv_symbol_reader *state, size_t count) {
    if (count <= state->node_capacity) return true;
    free_nodes(state);
    state->nodes = pv_resize(state->ctx, NULL, 0, count * BYTES_PER_NODE);
    if (!state->nodes) return false;
    state->substitutions = (node **)(state->nodes + count);
    state->node_capacity = count;
    return true;
}

static void start_over(attempt *run) {
    *run = (attempt){.symbol = run->symbol, .steps = run->steps, .text = run->text};
}

static void read_cxx(pv_symbol_reader *state, attempt *run) {
    size_t capacity = (NODES_PER_BYTE * run->symbol.size) + SPARE_NODES;
    if (!make_room_for_nodes(state, capacity)) {
        stop(run, PV_NO_ROOM);
        return;
    }
    const parser fresh = {
        .run = run, .nodes = state->nodes, .substitutions = state->substitutions, .capacity = capacity};
    parser in = fresh;
    const node *root = pv_cxx_parse_symbol(&in);
    if (run->status == PV_NOT_MANGLED && in.met_ambiguous_scope) {
        start_over(run);
        in = fresh;
        in.scopes_are_types = true;
        root = pv_cxx_parse_symbol(&in);
    }
    if (going(run)) pv_cxx_print_symbol(run, root);
}

static void read_symbol(pv_symbol_reader *state, attempt *run) {
    if (peek_at(run, 1) == 'R') {
        pv_read_rust_v0(run);
        return;
    }
    /* Rust goes first, since its legacy symbols are well-formed C++ ones too. */
    pv_read_rust_legacy(run);
    if (run->status != PV_NOT_MANGLED) return;
    start_over(run);
    read_cxx(state, run);
}

pv_symbol_status pv_demangle_symbol(pv_symbol_reader *state, pv_string symbol, pv_demangled_symbol *result) {
    *result = (pv_demangled_symbol){symbol, symbol};
    if (symbol.size < 3 || symbol.data[0] != '_' || !is_one_of(symbol.data[1], "ZRG")) return PV_NOT_MANGLED;
    if (symbol.size > PV_LONGEST_SYMBOL) return PV_TOO_COSTLY;
    uint64_t allowed = PV_STEPS_FOR_ANY_SYMBOL + (PV_STEPS_PER_SYMBOL_BYTE * (uint64_t)symbol.size);
    if (allowed > PV_MOST_STEPS_FOR_A_SYMBOL) allowed = PV_MOST_STEPS_FOR_A_SYMBOL;
    if (allowed > state->steps) allowed = state->steps;
    if (!state->text) state->text = pv_resize(state->ctx, NULL, 0, PV_LONGEST_DEMANGLED);
    if (!state->text) return PV_NO_ROOM;

    attempt run = {.symbol = symbol, .steps = allowed, .text = state->text};
    if (spend(&run, STEPS_TO_START)) read_symbol(state, &run);
    state->steps -= allowed - run.steps;
    if (run.size == 0) reject(&run);
    if (!going(&run)) return run.status;
    result->whole = (pv_string){run.text, run.size};
    result->bare = run.bare_end ? (pv_string){run.text + run.bare_start, run.bare_end - run.bare_start} : result->whole;
    return PV_DEMANGLED;
}

void pv_symbol_reader_free(pv_symbol_reader *state) {
    pv_release(state->ctx, state->text, state->text ? PV_LONGEST_DEMANGLED : 0);
    free_nodes(state);
}
