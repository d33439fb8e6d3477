"""The costliest MemProf sections that we know how to build."""

import struct
from collections.abc import Iterable

from encoding import Budget, Builder, deflated, scattered, u32, u64, uleb

MEMPROF = 1 << 62
SECTION_AT = 160
SCHEMA = u64(1, 5)  # TotalSize alone, for the smallest allocation sites
SUMMARY_SIZE = 52
GUID = 1
LONGEST_CHAIN = 65535


def jump(words: int) -> int:
    return 2**32 - words


def frames(count: int, inlined: bool = False) -> bytes:
    return b"".join(struct.pack("<QII?", scattered(number + 2, 64), 1, 1, inlined) for number in range(count))


def record(allocations: Iterable[int] = (), call_sites: Iterable[int] = (), callees: int = 0) -> bytes:
    """Each site is the index of its stack in the radix array."""
    sites = [u32(stack) + u64(1) for stack in allocations]
    calls = [u32(stack) + u64(callees, *(number << 40 for number in range(callees))) for stack in call_sites]
    return u64(len(sites)) + b"".join(sites) + u64(len(calls)) + b"".join(calls)


def indexed(
    budget: Budget, frame_array: bytes, radix: list[int], records: dict[int, bytes], data: bytes = b""
) -> bytes:
    """A file without counts, with a section of version 4 whose records are in one bucket. Unused frames bring it to the
    budget's size, which raises the limits that depend on that."""
    chain = struct.pack("<H", len(records))
    chain += b"".join(u64(guid, 8, len(item), guid) + item for guid, item in records.items())
    frame_array += bytes(17 * max(0, (budget.items(1) - len(frame_array + chain + data) - 4 * len(radix)) // 17))
    radix_at = SECTION_AT + 40 + SUMMARY_SIZE + len(SCHEMA) + len(frame_array)
    chain_at = radix_at + 4 * len(radix)
    chain += bytes(-(chain_at + len(chain)) % 8)
    buckets_at = chain_at + len(chain)
    section = u64(4, radix_at, chain_at, buckets_at, buckets_at + 24 if data else 0) + u32(6) + bytes(48) + SCHEMA
    section += frame_array + u32(*radix) + chain + u64(1, len(records), chain_at) + data
    end = SECTION_AT + len(section)
    header = u64(0x8169666F72706CFF, 12 | MEMPROF, 0, 0, SECTION_AT - 24, SECTION_AT, end, 0, end + 8)
    return header + u64(6, *[0] * 7) + u64(1, 0, 0) + section + u64(0, 0)


def forks(budget: Budget, depth: int, tail: list[int]) -> bytes:
    """Distinct stacks that each have one frame of their own, and then jump to the tail at the array's end."""
    count = budget.items(17 + 12 + 12, 0.6)
    radix = [word for number in range(count) for word in (1 + depth, number, jump(3 * (count - number) - 2))]
    return indexed(budget, frames(count), radix + tail, {GUID: record(range(0, 3 * count, 3))})


def long_jumps(budget: Budget) -> bytes:
    return forks(budget, 1, [0])


def jumps_into_a_deep_stack(budget: Budget) -> bytes:
    depth = budget.share(budget.items(4, 0.4))
    return forks(budget, depth, [0] * depth)


def jump_after_each_frame(budget: Budget) -> bytes:
    depth = budget.share(budget.items(8, 0.4))
    return forks(budget, depth, [0, jump(1)] * depth)


def jumps_to_jumps(budget: Budget) -> bytes:
    """A reader that follows them all walks the tail for each stack."""
    return forks(budget, 1, [jump(1)] * budget.items(4, 0.4) + [0])


def cycle(budget: Budget) -> bytes:
    """In 32 bits, a jump of 2^31 words of 4 bytes leads to itself."""
    return forks(budget, 2, [0, jump(2**31)])


def one_deep_stack(inlined: bool) -> Builder:
    def build(budget: Budget) -> bytes:
        depth = budget.share(budget.items(17 + 4, 0.5))
        sites = [0] * budget.items(12, 0.5)
        return indexed(budget, frames(depth, inlined), [depth, *range(depth)], {GUID: record(sites)})

    return build


def one_bucket(budget: Budget) -> bytes:
    count = min(budget.items(32 + len(record([0]))) - 1, LONGEST_CHAIN)
    return indexed(budget, frames(1), [1, 0], {number << 40: record([0]) for number in range(count)})


def many_callees(budget: Budget) -> bytes:
    return indexed(budget, frames(1), [1, 0], {GUID: record(call_sites=[0], callees=budget.items(8) - 20)})


def data_accesses(budget: Budget, chunk: bytes, locations: int) -> bytes:
    """One string, which is a symbol and the file of each of its locations."""
    data = u64(1, 0, len(chunk)) + chunk + bytes(-len(chunk) % 8) + u64(0, 1, 0) + b"\0" + u64(1, locations)
    data += b"".join(u64(0) + u32(line) for line in range(locations))
    return indexed(budget, frames(1), [1, 0], {GUID: record([0])}, data)


def long_symbol(budget: Budget) -> bytes:
    return data_accesses(budget, deflated(b"n" * budget.inflated), 0)


def one_file_name(budget: Budget) -> bytes:
    name = b"n" * budget.share(budget.items(1, 0.5))
    return data_accesses(budget, uleb(len(name), 0) + name, budget.items(12, 0.5))


SECTION_INPUTS: dict[str, Builder] = {
    "section-long-jumps": long_jumps,
    "section-deep-shared-stack": jumps_into_a_deep_stack,
    "section-deep-jump-after-each-frame": jump_after_each_frame,
    "section-jumps-to-jumps": jumps_to_jumps,
    "section-cycle": cycle,
    "section-deep-repeated-stack": one_deep_stack(inlined=False),
    "section-deep-inlining": one_deep_stack(inlined=True),
    "section-one-bucket": one_bucket,
    "section-many-callees": many_callees,
    "section-long-name": long_symbol,
    "section-one-name": one_file_name,
}
