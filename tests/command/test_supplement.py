import hashlib

import pytest
from support.command import FIELD, profvet, write
from support.counts import counters

HOT, WARM = 2**64 - 1, 2**64 - 2
SUFFIX = f".__uniq.{int.from_bytes(hashlib.md5(b'a.c').digest(), 'big')}"
COLD = [0] * 10


def sampled(name, counts):
    return f"{name}:{sum(counts)}:0\n" + "".join(f" {line}: {count}\n" for line, count in enumerate(counts))


def supplement(functions, samples, *options, status=0):
    """The hot threshold is 1,000,000 and the cold one 1000 in both profiles."""
    records = {"busy": [10**6] * 10, "steady": [1000] * 10, **functions}
    text = "".join(f"{name}\n1\n{len(c)}\n" + "".join(f"{n}\n" for n in c) for name, c in records.items())
    lines = {"other": [10**6] * 10, "tepid": [1000] * 10, **{name: [count] for name, count in samples.items()}}
    write("samples.prof", "".join(sampled(name, counts) for name, counts in lines.items()))
    write("in.proftext", ":ir\n" + text)
    words = ["merge", "--supplement-instr-with-sample=samples.prof", "in.proftext", "-o", "out", *options]
    return profvet(*words, status=status)


@pytest.mark.parametrize("separator", ":;")
@pytest.mark.parametrize("in_instr", ["", SUFFIX])
@pytest.mark.parametrize("in_samples", ["", SUFFIX])
def test_a_static_function_matches(separator, in_instr, in_samples):
    name = f"a.c{separator}f{in_instr}"
    supplement({name: COLD}, {f"f{in_samples}": 10**6})
    assert counters("out")[name] == [HOT] + [0] * 9


def test_an_ambiguous_name_is_a_warning_and_is_left_alone():
    done = supplement({"a.c;f": COLD, "b.c:f": COLD}, {"f": 10**6})
    assert "warning[ambiguous-name]: f: " in done.stderr
    assert counters("out")["a.c;f"] == counters("out")["b.c:f"] == COLD


def test_cold_functions_are_scaled_or_marked():
    few = [1] + [0] * 9
    supplement(
        {"scaled": [0] * 7 + [1, 1, 2], "marked": few, "small": [0] * 9, "unsampled": few},
        {"scaled": 10**6, "marked": 1000, "small": 10**6},
    )
    result = counters("out")
    assert result["scaled"][7:] == [1500000, 1500000, 3000000]
    assert (result["marked"][0], result["small"], result["unsampled"]) == (WARM, [0] * 9, few)


def test_thresholds_can_be_set():
    options = ["--suppl-min-size-threshold=2", "--zero-counter-threshold=0", "--instr-prof-cold-threshold=5000"]
    supplement({"f": [1, 0], "g": [4000, 2000]}, {"f": 10**6, "g": 1000}, *options)
    assert (counters("out")["f"], counters("out")["g"]) == ([HOT, 0], [15000, 7500])


def test_old_releases_get_every_counter_set():
    assert "warm marks of 1 function" in supplement({"f": COLD}, {"f": 1000}, "--llvm", 15).stderr
    assert counters("out")["f"] == [HOT] * 10


def test_md5_samples_match_too():
    supplement({"a.c;f": COLD}, {f"f{SUFFIX}": 10**6})
    profvet("merge", "samples.prof", "--use-md5", "-o", "md5.prof")
    profvet("merge", "--supplement-instr-with-sample=md5.prof", "in.proftext", "-o", "out")
    assert counters("out")["a.c;f"][0] == HOT


def test_wrong_inputs_are_refused():
    assert "only one" in supplement({}, {}, FIELD / "tally-ir.profraw", status=1).stderr
    for samples, instr in [("in.proftext", "in.proftext"), ("samples.prof", "samples.prof")]:
        done = profvet("merge", f"--supplement-instr-with-sample={samples}", instr, "-o", "other", status=1)
        assert "error[mixed-kinds]" in done.stderr
