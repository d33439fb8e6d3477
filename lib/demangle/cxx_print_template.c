/* Prints what depends on template arguments: parameters, packs and generic lambdas. */
#include "demangle/cxx_print.h"

/* NULL past the end. */
static const node *item_at(writer *out, const node *list, uint32_t index) {
    for (; list && index > 0 && spend(out->run, 1); index--) list = list->b;
    return list && going(out->run) ? list->a : NULL;
}

static const node *argument_for(writer *out, const node *parameter) {
    return out->scope ? item_at(out, out->scope->arguments, parameter->number) : NULL;
}

const node *pv_cxx_resolve(writer *out, const node *tree) {
    while (tree->kind == NODE_PARAMETER && !out->lambda) {
        tree = argument_for(out, tree);
        if (tree && tree->kind == NODE_PACK && out->pack_index != WHOLE_PACK)
            tree = item_at(out, tree->a, (uint32_t)out->pack_index);
        if (!tree || !spend(out->run, STEPS_PER_VISIT)) {
            reject(out->run);
            return NULL;
        }
        out->scope = out->scope->outer;
    }
    return tree;
}

void pv_cxx_print_lambda_parameter(writer *out, uint32_t index) {
    const node *declaration = item_at(out, out->lambda->b, index);
    if (declaration) pv_cxx_print_node(out, declaration->c);
    else emit(out->run, "auto:");
    emit_decimal(out->run, declaration ? index : (uint64_t)index + 1);
}

void pv_cxx_print_lambda(writer *out, const node *lambda) {
    const node *outer = out->lambda;
    out->lambda = lambda;
    emit(out->run, "{lambda");
    uint32_t index = 0;
    for (const node *cell = lambda->b; cell && going(out->run); cell = cell->b) {
        emit(out->run, index ? ", " : "<");
        pv_cxx_print_node(out, cell->a);
        emit(out->run, " ");
        pv_cxx_print_lambda_parameter(out, index++);
    }
    emit(out->run, index ? ">(" : "(");
    pv_cxx_print_node(out, lambda->a);
    emit(out->run, ")#");
    emit_decimal(out->run, lambda->number);
    emit(out->run, "}");
    out->lambda = outer;
}

/* The first pack that `tree` names outside any expansion of its own, or NULL. */
static const node *find_pack(writer *out, const node *tree) {
    const node *pack = NULL;
    for (; !pack && tree && tree->kind != NODE_EXPANSION && tree->kind != NODE_LAMBDA; tree = tree->b) {
        if (tree->kind == NODE_PARAMETER) {
            const node *argument = out->lambda ? NULL : argument_for(out, tree);
            return argument && argument->kind == NODE_PACK ? argument : NULL;
        }
        if (!descend(out->run)) return NULL;
        pack = find_pack(out, tree->a);
        if (!pack) pack = find_pack(out, tree->c);
        ascend(out->run);
    }
    return pack;
}

void pv_cxx_print_expansion(writer *out, const node *repeated) {
    const node *pack = find_pack(out, repeated);
    if (!pack) {
        pv_cxx_print_operand(out, repeated);
        emit(out->run, "...");
        return;
    }
    int outer = out->pack_index;
    out->pack_index = 0;
    for (const node *cell = pack->a; cell && going(out->run); cell = cell->b) {
        pv_cxx_print_node(out, repeated);
        if (cell->b) emit(out->run, ", ");
        out->pack_index++;
    }
    out->pack_index = outer;
}

void pv_cxx_print_pack_size(writer *out, const node *arguments) {
    uint64_t size = 0;
    for (; arguments && spend(out->run, 1); arguments = arguments->b) {
        if (arguments->a->kind != NODE_EXPANSION) {
            size++;
            continue;
        }
        const node *pack = find_pack(out, arguments->a->a);
        for (const node *cell = pack ? pack->a : NULL; cell && spend(out->run, 1); cell = cell->b) size++;
    }
    emit_decimal(out->run, size);
}
