"""The costliest instrumentation profiles that we know how to build."""

import itertools
import struct

from encoding import Budget, Builder, deflated, hard_to_deflate, name_hash, names, scattered, u32, u64, uleb

IR, SINGLE_BYTE, TEMPORAL = 1 << 56, 1 << 60, 1 << 63
RECORD_SIZE = 64
ADDRESS = 0x1000


def padded(data: bytes) -> bytes:
    return data + bytes(-len(data) % 8)


def plain_chunk(name: bytes) -> bytes:
    return uleb(len(name), 0) + name


def raw_records(
    name: bytes, hashes: list[int], counters: int = 1, bitmap: int = 0, sites: int = 0, first: int = 0
) -> bytes:
    """Records of one name. `first` records stand before them, and they all point at the counter of that number."""
    reference = name_hash(name)
    sizes = struct.pack("<IHHHxxI", counters, sites, 0, 0, bitmap)
    pointers = (8 * first - index * RECORD_SIZE for index in itertools.count(first))
    return b"".join(
        u64(reference, each, at, at, ADDRESS, 0) + sizes for each, at in zip(hashes, pointers, strict=False)
    )


def raw(records: bytes, chunks: bytes, counters: bytes = u64(1), bitmap: bytes = b"", flags: int = IR) -> bytes:
    """A module of version 10, up to its value data."""
    counter_count = len(counters) // (1 if flags & SINGLE_BYTE else 8)
    header = u64(0xFF6C70726F667281, 10 | flags, 0, len(records) // RECORD_SIZE, 0, counter_count, -len(counters) % 8)
    header += u64(len(bitmap), -len(bitmap) % 8, len(chunks), 0, 0, 0, 0, 0, 2)
    return header + records + padded(counters) + padded(bitmap) + padded(chunks)


def filled(budget: Budget, module: bytes) -> bytes:
    """Zeros after a module are valid, and they raise the limits that depend on the input's size."""
    return module.ljust(budget.size, b"\0")


def value_block(sites: list[list[int]]) -> bytes:
    body = u32(0, len(sites)) + padded(bytes(map(len, sites))) + b"".join(u64(v, 1) for site in sites for v in site)
    return u32(8 + len(body), 1) + body


def raw_long_name(byte: bytes, records: int) -> Builder:
    def build(budget: Budget) -> bytes:
        name = byte * budget.inflated
        return filled(budget, raw(raw_records(name, list(range(records))), deflated(name)))

    return build


def raw_hard_to_deflate(budget: Budget) -> bytes:
    name, chunk = hard_to_deflate(budget)
    return filled(budget, raw(raw_records(name, [1]), chunk))


def raw_similar_symbols(budget: Budget) -> bytes:
    """Sorting compares their long common start, and each is worth demangling."""
    count = budget.items(400)
    start = b"_Z1fI" + b"1a" * (budget.inflated // count // 2)
    symbols = [start + b"Li%dEEvv" % scattered(number, 16) for number in range(count)]
    records = b"".join(raw_records(symbol, [1], first=index) for index, symbol in enumerate(symbols))
    return filled(budget, raw(records, deflated(b"\1".join(symbols)), u64(1) * count))


def raw_repeated_long_name(budget: Budget) -> bytes:
    """As long as `explain` shows a name whole."""
    name = b"n" * 1024
    return filled(budget, raw(raw_records(name, [1]), deflated(b"\1".join([name] * (1 + budget.inflated // 1024)))))


def raw_repeated_name(budget: Budget) -> bytes:
    return filled(budget, raw(raw_records(b"f", [1]), deflated(b"f\1" * (budget.inflated // 2) + b"f")))


def raw_tiny_streams(budget: Budget) -> bytes:
    return raw(raw_records(b"f", [1]), deflated(b"f") * budget.items(len(deflated(b"f"))))


def raw_one_name(byte: bytes) -> Builder:
    """A long name that many records use."""

    def build(budget: Budget) -> bytes:
        name = byte * budget.share(budget.items(1, 0.5))
        return filled(budget, raw(raw_records(name, list(range(budget.items(RECORD_SIZE, 0.5)))), plain_chunk(name)))

    return build


def raw_shared_counters(first: int, distinct: bool = True) -> Builder:
    def build(budget: Budget) -> bytes:
        count = budget.items(8, 0.5)
        hashes = [number * distinct for number in range(budget.share(budget.items(RECORD_SIZE, 0.5)))]
        counters = u64(*(first + scattered(number, 40) for number in range(count)))
        return filled(budget, raw(raw_records(b"f", hashes, count), plain_chunk(b"f"), counters))

    return build


def raw_shared_bytes(budget: Budget) -> bytes:
    count = budget.items(1, 0.5)
    records = raw_records(b"f", list(range(budget.share(budget.items(RECORD_SIZE, 0.5)))), count)
    return filled(budget, raw(records, plain_chunk(b"f"), b"\x41" * count, flags=IR | SINGLE_BYTE))


def raw_shared_bitmap(budget: Budget) -> bytes:
    size = budget.items(1, 0.5)
    records = raw_records(b"f", list(range(budget.share(budget.items(RECORD_SIZE, 0.5)))), bitmap=size)
    return filled(budget, raw(records, plain_chunk(b"f"), bitmap=b"\1" * size))


def raw_absent_sites(budget: Budget) -> bytes:
    """Sites that records declare cost no bytes where the value data is missing. A next header marks that."""
    records = raw_records(b"f", list(range(budget.share(budget.items(RECORD_SIZE)))), sites=65535)
    return filled(budget, raw(records, plain_chunk(b"f")) + raw(b"", b"", b""))


def raw_long_target(budget: Budget) -> bytes:
    """Text and JSON spell the name at each site."""
    name, sites = b"n" * budget.share(budget.items(1, 0.5)), budget.items(17, 0.5)
    module = raw(raw_records(name, [1], sites=sites), plain_chunk(name)) + value_block([[ADDRESS]] * sites)
    return filled(budget, module)


def raw_many_modules(budget: Budget) -> bytes:
    return b"".join(budget.fill(raw(raw_records(name, [1]), plain_chunk(name)) for name in names()))


def raw_colliding_hashes(budget: Budget) -> bytes:
    count = budget.items(RECORD_SIZE)
    return raw(raw_records(b"f", [number << 44 for number in range(count)]), plain_chunk(b"f"))


def indexed_record(function_hash: int, counters: bytes = u64(1), values: bytes = u32(8, 0)) -> bytes:
    return u64(function_hash, len(counters) // 8) + counters + u64(0) + values


def indexed_item(name: bytes, records: bytes) -> bytes:
    return u64(name_hash(name), len(name), len(records)) + name + records


def indexed(items: list[bytes], cutoffs: int = 0, vtable_names: bytes = b"", traces: bytes = b"") -> bytes:
    """Version 12, with every name in one bucket and a summary of zeros."""
    summary = u64(6, cutoffs, 0, 0, 0, 0, 0, 0) + b"".join(u64(cutoff * 20, 0, 0) for cutoff in range(cutoffs))
    chain_at = 72 + len(summary)
    chain = padded(struct.pack("<H", len(items)) + b"".join(items))
    buckets_at = chain_at + len(chain)
    traces_at = buckets_at + 40 + len(padded(vtable_names)) if traces else 0
    header = u64(0x8169666F72706CFF, 12 | IR | (TEMPORAL if traces else 0), 0, 0, buckets_at, 0, buckets_at + 24)
    header += u64(traces_at, buckets_at + 32)
    return header + summary + chain + u64(1, len(items), chain_at, 0, len(vtable_names)) + padded(vtable_names) + traces


def indexed_one_bucket(budget: Budget) -> bytes:
    return indexed(budget.fill(indexed_item(name, indexed_record(1)) for name in names()))


def indexed_one_name(budget: Budget) -> bytes:
    records = budget.fill((indexed_record(number << 44) for number in itertools.count()), 0.5)
    return indexed([indexed_item(b"n" * budget.share(budget.items(1, 0.5)), b"".join(records))])


def indexed_growing_site(budget: Budget) -> bytes:
    """Each record adds a new value to one site."""
    blocks = (value_block([[2**40 - number]]) for number in range(budget.share(budget.items(72))))
    return indexed([indexed_item(b"f", b"".join(indexed_record(1, values=block) for block in blocks))])


def indexed_many_cutoffs(budget: Budget) -> bytes:
    counters = u64(*(scattered(number, 40) for number in range(budget.items(8, 0.5))))
    return indexed([indexed_item(b"f", indexed_record(1, counters))], cutoffs=budget.items(24, 0.5))


def indexed_vtable_name(budget: Budget) -> bytes:
    chunk = deflated(b"v" * budget.inflated).ljust(budget.items(1), b"\0")
    return indexed([indexed_item(b"f", indexed_record(1))], vtable_names=chunk)


def indexed_long_trace(budget: Budget) -> bytes:
    """Text spells the name at each step."""
    name, length = b"n" * budget.items(1, 0.5), budget.items(8, 0.5)
    return indexed([indexed_item(name, indexed_record(1))], traces=u64(1, 1, 1, length) + u64(name_hash(name)) * length)


def text_many_functions(budget: Budget) -> bytes:
    return b"".join(budget.fill(name + b"\n1\n1\n1\n" for name in names()))


def text_many_sites(budget: Budget) -> bytes:
    count = budget.items(2)
    return b"f\n1\n1\n1\n1\n1\n%d\n" % count + b"0\n" * count


def text_growing_site(budget: Budget) -> bytes:
    """A large site, and many records that each add a value at its start."""
    start = b"f\n1\n1\n1\n1\n1\n1\n"
    values = budget.fill((b"%d:1\n" % (10**5 + scattered(number, 19)) for number in itertools.count()), 0.5)
    records = (start + b"1\n%d:1\n" % (99999 - number) for number in range(budget.share(budget.items(24, 0.5))))
    return (start + b"%d\n" % len(values) + b"".join(values) + b"".join(records)).ljust(budget.size, b"\n")


def text_long_trace(budget: Budget) -> bytes:
    return b":temporal_prof_traces\n1\n1\n1\n" + b"f," * budget.items(2) + b"\nf\n1\n1\n1\n"


def text_many_traces(budget: Budget) -> bytes:
    count = budget.items(4)
    return b":temporal_prof_traces\n%d\n%d\n" % (count, count) + b"1\nf\n" * count + b"f\n1\n1\n1\n"


def text_conflicts(budget: Budget) -> bytes:
    return b"f\n1\n6\n" + b"70000000000000000\n" * 6 + b"f\n1\n1\n1\n" * budget.items(8)


INSTR_INPUTS: dict[str, Builder] = {
    "raw-long-name": raw_long_name(b"n", 1),
    "raw-long-name-not-utf8": raw_long_name(b"\x80", 1),
    "raw-long-name-in-findings": raw_long_name(b"\x02", 6),
    "raw-hard-to-deflate": raw_hard_to_deflate,
    "raw-similar-symbols": raw_similar_symbols,
    "raw-one-name-not-utf8": raw_one_name(b"\x80"),
    "raw-repeated-long-name": raw_repeated_long_name,
    "raw-repeated-name": raw_repeated_name,
    "raw-tiny-streams": raw_tiny_streams,
    "raw-one-name": raw_one_name(b"n"),
    "raw-shared-counters": raw_shared_counters(0),
    "raw-shared-counters-of-one-record": raw_shared_counters(0, distinct=False),
    "raw-shared-implausible-counters": raw_shared_counters(1 << 60),
    "raw-shared-coverage-bytes": raw_shared_bytes,
    "raw-shared-bitmap": raw_shared_bitmap,
    "raw-absent-sites": raw_absent_sites,
    "raw-long-target": raw_long_target,
    "raw-many-modules": raw_many_modules,
    "raw-colliding-hashes": raw_colliding_hashes,
    "indexed-one-bucket": indexed_one_bucket,
    "indexed-one-name": indexed_one_name,
    "indexed-growing-site": indexed_growing_site,
    "indexed-many-cutoffs": indexed_many_cutoffs,
    "indexed-long-vtable-name": indexed_vtable_name,
    "indexed-long-trace": indexed_long_trace,
    "instr-text-many-functions": text_many_functions,
    "instr-text-many-sites": text_many_sites,
    "instr-text-growing-site": text_growing_site,
    "instr-text-long-trace": text_long_trace,
    "instr-text-many-traces": text_many_traces,
    "instr-text-conflicts": text_conflicts,
}
