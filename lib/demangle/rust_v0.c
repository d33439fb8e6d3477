/* The paths and types of Rust's v0 mangling. */
#include "demangle/rust.h"

typedef struct rust_reader {
    attempt *run;
    uint64_t lifetimes; /* that the enclosing binders declare */
    bool in_type;       /* where generic arguments need no "::" */
    bool hidden;        /* what is read is not shown, so back references need not be followed */
} rust_reader;

typedef void read_fn(rust_reader *in);

static void read_path(rust_reader *in);
static void read_type(rust_reader *in);
static void read_const(rust_reader *in);

/* "_" is 0, and any other number is stored less one. */
static uint64_t take_base62(attempt *run) {
    static const char digits[] = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    if (skip(run, "_")) return 0;
    uint64_t number = 0;
    while (going(run) && !skip(run, "_")) {
        const char *digit = memchr(digits, take_byte(run), sizeof digits - 1);
        if (!digit || number > (UINT64_MAX - (uint64_t)(digit - digits)) / 62) reject(run);
        else number = (number * 62) + (uint64_t)(digit - digits);
    }
    return number + 1;
}

static uint64_t take_tagged_number(attempt *run, const char *tag) { return skip(run, tag) ? take_base62(run) + 1 : 0; }

typedef struct identifier {
    pv_string text;
    bool is_punycode;
} identifier;

static identifier take_identifier(attempt *run) {
    bool is_punycode = skip(run, "u");
    uint32_t size = skip(run, "0") ? 0 : take_decimal(run);
    skip(run, "_");
    return (identifier){take_bytes(run, size), is_punycode};
}

static void emit_identifier(attempt *run, identifier name) {
    if (name.is_punycode) pv_rust_emit_punycode(run, name.text);
    else emit_bytes(run, name.text);
}

/* Reads one level deeper, here or where a back reference points. */
static void read_nested(rust_reader *in, read_fn *read) {
    enum { PREFIX_SIZE = sizeof "_R" - 1 };
    attempt *run = in->run;
    if (!descend(run)) return;
    size_t tag_at = run->at;
    if (skip(run, "B")) {
        uint64_t target = take_base62(run);
        size_t resume_at = run->at;
        if (target >= tag_at - PREFIX_SIZE) reject(run);
        if (going(run) && !in->hidden) {
            run->at = PREFIX_SIZE + (size_t)target;
            read_nested(in, read);
            run->at = resume_at;
        }
    } else {
        read(in);
    }
    ascend(run);
}

/* Returns how many items came before the 'E'. */
static size_t read_list(rust_reader *in, read_fn *read_item, const char *separator) {
    size_t count = 0;
    for (; list_goes_on(in->run); count++) {
        if (count) emit(in->run, separator);
        read_item(in);
    }
    return count;
}

static void read_enclosed_list(rust_reader *in, const char *open, read_fn *read_item, const char *close) {
    emit(in->run, open);
    read_list(in, read_item, ", ");
    emit(in->run, close);
}

static void read_tuple(rust_reader *in, read_fn *read_item) {
    emit(in->run, "(");
    emit(in->run, read_list(in, read_item, ", ") == 1 ? ",)" : ")");
}

static void skip_path(rust_reader *in) {
    rust_reader hidden = *in;
    hidden.hidden = true;
    size_t size = in->run->size;
    read_path(&hidden);
    in->run->size = size;
}

/* Index 1 is the lifetime that was bound last, and 0 an erased one. */
static void emit_lifetime(rust_reader *in, uint64_t index) {
    if (index > in->lifetimes) reject(in->run);
    uint64_t position = in->lifetimes - index;
    emit(in->run, index == 0 || position >= 26 ? "'_" : "'");
    if (index == 0) return;
    if (position < 26) emit_byte(in->run, (char)('a' + position));
    else emit_decimal(in->run, position);
}

static void read_binder(rust_reader *in) {
    uint64_t count = take_tagged_number(in->run, "G");
    for (uint64_t i = 0; i < count && going(in->run); i++) {
        emit(in->run, i ? ", " : "for<");
        in->lifetimes++;
        emit_lifetime(in, 1);
    }
    if (count) emit(in->run, "> ");
}

static void read_generic_arg(rust_reader *in) {
    if (skip(in->run, "L")) emit_lifetime(in, take_base62(in->run));
    else if (skip(in->run, "K")) read_const(in);
    else read_type(in);
}

static void read_nested_path(rust_reader *in) {
    attempt *run = in->run;
    char space = take_byte(run);
    if (!is_lower(space) && !is_upper(space)) reject(run);
    read_path(in);
    uint64_t disambiguator = take_tagged_number(run, "s");
    identifier name = take_identifier(run);
    if (is_lower(space)) {
        if (name.text.size) emit(run, "::");
        emit_identifier(run, name);
        return;
    }
    emit(run, "::{");
    if (space == 'C') emit(run, "closure");
    else if (space == 'S') emit(run, "shim");
    else emit_byte(run, space);
    if (name.text.size) emit(run, ":");
    emit_identifier(run, name);
    emit(run, "#");
    emit_decimal(run, disambiguator);
    emit(run, "}");
}

static void read_self_type(rust_reader *in, bool with_trait) {
    emit(in->run, "<");
    read_type(in);
    if (with_trait) {
        emit(in->run, " as ");
        read_type(in);
    }
    emit(in->run, ">");
}

static void read_path_here(rust_reader *in) {
    char tag = take_byte(in->run);
    switch (tag) {
    case 'C':
        take_tagged_number(in->run, "s");
        emit_identifier(in->run, take_identifier(in->run));
        break;
    case 'N': read_nested_path(in); break;
    case 'M':
    case 'X':
        take_tagged_number(in->run, "s");
        skip_path(in); /* where the impl stands */
        read_self_type(in, tag == 'X');
        break;
    case 'Y': read_self_type(in, true); break;
    case 'I':
        read_path(in);
        read_enclosed_list(in, in->in_type ? "<" : "::<", read_generic_arg, ">");
        break;
    default: reject(in->run); break;
    }
}

static void read_path(rust_reader *in) { read_nested(in, read_path_here); }

static void read_abi(attempt *run) {
    pv_string name = skip(run, "C") ? pv_str("C") : take_identifier(run).text;
    emit(run, "extern \"");
    for (size_t i = 0; i < name.size; i++) emit_byte(run, (char)(name.data[i] == '_' ? '-' : name.data[i]));
    emit(run, "\" ");
}

static void read_fn_sig(rust_reader *in) {
    rust_reader bound = *in;
    read_binder(&bound);
    if (skip(in->run, "U")) emit(in->run, "unsafe ");
    if (skip(in->run, "K")) read_abi(in->run);
    read_enclosed_list(&bound, "fn(", read_type, ")");
    if (skip(in->run, "u")) return;
    emit(in->run, " -> ");
    read_type(&bound);
}

static void read_dyn_trait(rust_reader *in) {
    attempt *run = in->run;
    read_path(in);
    while (skip(run, "p")) {
        /* An associated type joins the generic arguments, if there are any. */
        bool joins = run->size > 0 && run->text[run->size - 1] == '>';
        run->size -= joins && !in->hidden;
        emit(run, joins ? ", " : "<");
        emit_identifier(run, take_identifier(run));
        emit(run, " = ");
        read_generic_arg(in);
        emit(run, ">");
    }
}

static void read_dyn_type(rust_reader *in) {
    rust_reader bound = *in;
    emit(in->run, "dyn ");
    read_binder(&bound);
    read_list(&bound, read_dyn_trait, " + ");
    expect(in->run, "L");
    uint64_t lifetime = take_base62(in->run);
    if (!lifetime) return;
    emit(in->run, " + ");
    emit_lifetime(in, lifetime);
}

static void read_reference(rust_reader *in, bool is_mutable) {
    emit(in->run, "&");
    uint64_t lifetime = skip(in->run, "L") ? take_base62(in->run) : 0;
    if (lifetime) {
        emit_lifetime(in, lifetime);
        emit(in->run, " ");
    }
    if (is_mutable) emit(in->run, "mut ");
    read_type(in);
}

static void read_array(rust_reader *in, bool with_size) {
    emit(in->run, "[");
    read_type(in);
    if (with_size) {
        emit(in->run, "; ");
        read_const(in);
    }
    emit(in->run, "]");
}

static void read_type_here(rust_reader *in) {
    static const char *const basic_types['z' + 1] = {
        ['a'] = "i8",    ['b'] = "bool",  ['c'] = "char", ['d'] = "f64", ['e'] = "str",  ['f'] = "f32",  ['h'] = "u8",
        ['i'] = "isize", ['j'] = "usize", ['l'] = "i32",  ['m'] = "u32", ['n'] = "i128", ['o'] = "u128", ['p'] = "_",
        ['s'] = "i16",   ['t'] = "u16",   ['u'] = "()",   ['v'] = "...", ['x'] = "i64",  ['y'] = "u64",  ['z'] = "!",
    };
    if (is_one_of(peek(in->run), "CNMXYI")) {
        read_path_here(in);
        return;
    }
    char tag = take_byte(in->run);
    switch (tag) {
    case 'R':
    case 'Q': read_reference(in, tag == 'Q'); break;
    case 'P':
    case 'O':
        emit(in->run, tag == 'P' ? "*const " : "*mut ");
        read_type(in);
        break;
    case 'A':
    case 'S': read_array(in, tag == 'A'); break;
    case 'T': read_tuple(in, read_type); break;
    case 'F': read_fn_sig(in); break;
    case 'D': read_dyn_type(in); break;
    default:
        if (is_lower(tag) && basic_types[(size_t)tag]) emit(in->run, basic_types[(size_t)tag]);
        else reject(in->run);
        break;
    }
}

static void read_type(rust_reader *in) {
    rust_reader inner = *in;
    inner.in_type = true;
    read_nested(&inner, read_type_here);
}

static void read_field(rust_reader *in) {
    take_tagged_number(in->run, "s");
    emit_identifier(in->run, take_identifier(in->run));
    emit(in->run, ": ");
    read_const(in);
}

static void read_variant(rust_reader *in) {
    read_path(in);
    if (skip(in->run, "T")) read_enclosed_list(in, "(", read_const, ")");
    else if (skip(in->run, "S")) read_enclosed_list(in, " { ", read_field, " }");
    else expect(in->run, "U");
}

static void read_const_here(rust_reader *in) {
    char tag = take_byte(in->run);
    switch (tag) {
    case 'p': emit(in->run, "_"); break;
    case 'b': pv_read_rust_bool(in->run); break;
    case 'c': pv_read_rust_char(in->run); break;
    case 'e': pv_read_rust_string(in->run); break;
    case 'R':
    case 'Q':
        if (peek(in->run) != 'e') emit(in->run, tag == 'R' ? "&" : "&mut ");
        read_const(in);
        break;
    case 'A': read_enclosed_list(in, "[", read_const, "]"); break;
    case 'T': read_tuple(in, read_const); break;
    case 'V': read_variant(in); break;
    default:
        if (is_one_of(tag, "ahijlmnostxy")) pv_read_rust_integer(in->run);
        else reject(in->run);
        break;
    }
}

static void read_const(rust_reader *in) { read_nested(in, read_const_here); }

void pv_read_rust_v0(attempt *run) {
    rust_reader in = {.run = run};
    expect(run, "_R");
    read_path(&in);
    if (is_upper(peek(run))) skip_path(&in); /* the crate that instantiated it */
    if (run->at < run->symbol.size && !is_one_of(peek(run), ".$")) reject(run);
}
