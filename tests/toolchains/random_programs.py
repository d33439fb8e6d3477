"""Seeded programs in C, C++ and Rust, made of what gives coverage mappings their shape. Each one ends, and prints
nothing. A program is a dict from file names to their text."""

import random
import textwrap

MACROS = """
#define ODD(v) ((v) & 1)
#define BOTH(p, q) ((p) && (q))
#define BETWEEN(v, low, high) ((v) >= (low) && \\
                               (v) <= (high))
#define SMALL(v) BETWEEN((v) % 16, 2, 9)
#define LARGER(p, q) ((p) > (q) ? (p) : (q))
#define ALWAYS 1
#define NOTHING(v)
#define BUMP_IF(p) do { if (p) x++; } while (0)
#define LEAVE_IF(p) if (p) return x
#define REPEAT(i, n) for (unsigned i = 0; i < (n); i++)
extern int fuel; /* bounds the calls */
"""


def block(lines):
    return "{\n" + textwrap.indent("\n".join(lines), "    ") + "\n}"


class Writer:
    """What the languages share. Each function has the unsigned variables x and y."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.callable = []
        self.names = 0

    def pick(self, *makers):
        return self.random.choice(makers)()

    def number(self, limit=7):
        return self.random.randrange(2, limit)

    def fresh(self, prefix):
        self.names += 1
        return f"{prefix}{self.names}"

    def variable(self):
        return self.random.choice("xy")

    def comparison(self):
        return f"{self.variable()} % {self.number()} {self.random.choice(('==', '!=', '>'))} {self.random.randrange(2)}"

    def condition(self, depth=2):
        if depth == 0 or self.random.random() < 0.35:
            return self.simple_condition()
        joint = self.random.choice((" && ", " || ", " &&\n    ", " ||\n    "))
        text = self.condition(depth - 1) + joint + self.condition(depth - 1)
        return self.random.choice((text, f"({text})"))

    def statements(self, depth, in_loop=False):
        return [self.statement(depth, in_loop) for _ in range(self.random.randrange(1, 4))]

    def body(self, depth, in_loop=False):
        return block(self.statements(depth - 1, in_loop))


class CWriter(Writer):
    def simple_condition(self):
        return self.pick(
            *[self.comparison] * 5,
            lambda: f"!ODD({self.variable()})",
            lambda: f"SMALL({self.variable()})",
            lambda: self.random.choice(("ALWAYS", "0", "sizeof x > 1")),
        )

    def value(self):
        return self.pick(
            lambda: f"{self.variable()} * {self.number(99)}",
            lambda: "LARGER(x, y)",
            lambda: f"({self.condition(1)} ? x : y / 2)",
            lambda: f"({self.condition()})",
            lambda: f"(fuel-- > 0 ? {self.random.choice(self.callable)}(y, x) : 1)" if self.callable else "y",
        )

    def plain_statement(self, in_loop):
        return self.pick(
            *[lambda: f"{self.variable()} += {self.value()};"] * 4,
            lambda: f"BUMP_IF({self.comparison()});",
            lambda: f"LEAVE_IF(x % {self.number(30)} == 0);",
            lambda: f"if (BOTH({self.comparison()}, {self.comparison()})) y++;",
            lambda: (
                f"if ({self.condition()})\n    {self.random.choice(('break', 'continue')) if in_loop else 'return y'};"
            ),
            lambda: "NOTHING(x);\n\n/* A comment\n   of two lines. */",
            lambda: "#if 0\nx = 0;\n#else\nx++;\n#endif",
            lambda: '#include "step.inc"',
        )

    def switch(self, depth):
        cases = (
            f"case {value}: {self.body(depth)}{self.random.choice(('', ' break;', ' return x;'))}" for value in range(3)
        )
        return f"switch (x % {self.number()}) " + block([*cases, *self.random.choice(([], ["default: y++;"]))])

    def compound_statements(self, depth, in_loop):
        i, label = self.fresh("i"), self.fresh("label")
        return [
            lambda: f"if ({self.condition()}) {self.body(depth, in_loop)}",
            lambda: f"if ({self.condition()}) {self.body(depth, in_loop)} else {self.body(depth, in_loop)}",
            lambda: f"for (unsigned {i} = 0; {i} < y % 4; {i}++) {self.body(depth, True)}",
            lambda: f"REPEAT({i}, 2) {self.body(depth, True)}",
            lambda: block([f"int {i} = 3;", f"while ({i}-- && ({self.condition(1)})) {self.body(depth, True)}"]),
            lambda: block([f"int {i} = 2;", f"do {self.body(depth, True)} while (--{i});"]),
            lambda: block([f"if ({self.comparison()}) goto {label};", self.body(depth, in_loop), f"{label}: x++;"]),
            lambda: self.switch(depth),
        ]

    def statement(self, depth, in_loop):
        if depth == 0 or self.random.random() < 0.4:
            return self.plain_statement(in_loop)
        return self.pick(*self.compound_statements(depth, in_loop))

    def function(self, prefix):
        name = self.fresh("f")
        text = f"{prefix}unsigned {name}(unsigned x, unsigned y) {block([*self.statements(3), 'return x ^ y;'])}\n"
        return name, text

    def header_function(self):
        name, text = self.function("static inline ")
        return [name], text

    def program(self, suffix):
        header = MACROS
        for _ in range(4):
            names, text = self.header_function()
            header += text
            self.callable += names
        files = {"common.h": header, "step.inc": "if (x & 4)\n    y += 3;\n"}
        for unit in ("first", "second"):
            shared = self.callable[:]
            text = '#include "common.h"\n'
            for _ in range(4):
                name, definition = self.function("static ")
                text += definition
                self.callable.append(name)
            calls = " + ".join(f"{name}(n * 7, n)" for name in self.random.sample(self.callable, 5))
            files[f"{unit}.{suffix}"] = f"{text}unsigned {unit}(unsigned n) {{ return {calls}; }}\n"
            self.callable = shared
        files[f"main.{suffix}"] = (
            "int fuel = 300;\nunsigned first(unsigned), second(unsigned);\n"
            "int main(int argc, char **argv) {\n"
            "    for (unsigned n = 0; n < 9; n++) first(n + argc), second(n * argc);\n}\n"
        )
        return files


class CxxWriter(CWriter):
    def compound_statements(self, depth, in_loop):
        return [
            *super().compound_statements(depth, in_loop),
            lambda: f"x += [&]() -> unsigned {block([*self.statements(depth - 1), 'return 1;'])}();",
            lambda: f"try {block([f'if ({self.comparison()}) throw 1;', self.body(depth)])} catch (int) {{ y++; }}",
            lambda: f"if constexpr (sizeof x > 4) {self.body(depth, in_loop)} else {self.body(depth, in_loop)}",
            lambda: block(["int list[] = {1, 2};", f"for (int each : list) {self.body(depth, True)}"]),
        ]

    def header_function(self):
        name, text = self.function("inline ")
        if self.random.random() < 0.4:
            return [name], text
        text = "template <class T> " + text.replace("(unsigned x, unsigned y)", "(T x, T y)", 1)
        return [f"{name}<unsigned>", f"{name}<unsigned long>"], text


class RustWriter(Writer):
    def simple_condition(self):
        return self.pick(*[self.comparison] * 4, lambda: f"odd!({self.variable()})", lambda: "cfg!(unix)")

    def value(self):
        return self.pick(
            lambda: f"{self.variable()} / {self.number()} + 3",
            lambda: f"if {self.condition(1)} {{ x }} else {{ y / 2 }}",
            lambda: f"(0..3).map(|n| if n == x % {self.number()} {{ 1 }} else {{ n }}).sum::<u32>()",
            lambda: f"{self.random.choice(self.callable)}(y, x, fuel).unwrap_or(1)" if self.callable else "y",
        )

    def statement(self, depth, in_loop):
        if depth == 0 or self.random.random() < 0.4:
            leave = self.random.choice(("break", "continue")) if in_loop else "return None"
            return self.pick(
                *[lambda: f"{self.variable()} ^= {self.value()};"] * 3,
                lambda: f"if {self.condition()} {{ {leave}; }}",
                lambda: f"y ^= (x % {self.number(30)}).checked_sub(1)?;",
                lambda: "assert!(x < u32::MAX || y > 0);\n\n// A comment.",
            )
        return self.pick(
            lambda: f"if {self.condition()} {self.body(depth, in_loop)} else {self.body(depth, in_loop)}",
            lambda: f"for _ in 0..y % 4 {self.body(depth, True)}",
            lambda: f"if let Some(1..) = (x % 3).checked_sub(1) {self.body(depth, in_loop)}",
            lambda: (
                "match x % 5 "
                + block(f"{arm} => {self.body(depth, in_loop)}" for arm in ("0 | 1", f"2 if {self.comparison()}", "_"))
            ),
        )

    def program(self):
        text = "#![allow(warnings)]\nmacro_rules! odd { ($v:expr) => { $v & 1 == 1 } }\n"
        for _ in range(8):
            name = self.fresh("f")
            lines = ["*fuel = fuel.checked_sub(1)?;", *self.statements(3), "Some(x ^ y)"]
            text += f"fn {name}<T>(mut x: u32, mut y: u32, fuel: &mut u32) -> Option<u32> {block(lines)}\n"
            self.callable += [f"{name}::<u8>", f"{name}::<char>"]
        calls = [f"{name}(n * 7, n, &mut 50);" for name in self.random.sample(self.callable, 7)]
        return {"main.rs": f"{text}fn main() {block([f'for n in 0..9 {block(calls)}'])}\n"}


def c_program(seed):
    return CWriter(seed).program("c")


def cxx_program(seed):
    return CxxWriter(seed).program("cpp")


def rust_program(seed):
    return RustWriter(seed).program()
