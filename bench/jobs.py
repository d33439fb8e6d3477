"""The benchmark's jobs with their goals, and what is measured for each."""

from typing import NamedTuple

from timing import Cost


class Job(NamedTuple):
    name: str
    arguments: str
    inputs: str
    times_faster: int  # the goal for speed
    memory_share: float  # the goal for memory, as a share of LLVM's

    @property
    def is_merge(self) -> bool:
        return self.arguments.startswith("merge")

    @property
    def is_coverage(self) -> bool:
        return self.arguments.startswith(("export", "report"))


JOBS = [
    Job("one-binary", "merge -sparse", "one-binary/*", 25, 0.5),
    Job("small-files", "merge -sparse", "small-files/*", 30, 0.5),
    Job("value-profiles", "merge", "value-profiles/*", 15, 0.5),
    Job("many-binaries", "merge -sparse", "many-binaries/*", 6, 0.5),
    Job("shared-libraries", "merge -sparse", "shared-libraries/*", 25, 0.5),
    Job("mcdc", "merge -sparse", "mcdc/*", 20, 0.5),
    Job("single-byte", "merge", "single-byte/*", 25, 0.5),
    Job("indexed", "merge", "indexed/*", 4, 0.5),
    Job("raw-to-indexed", "merge", "one-binary/app-0.profraw", 5, 0.5),
    Job("indexed-to-text", "merge --text", "indexed/0.profdata", 4, 0.5),
    Job("text-to-indexed", "merge", "instr.proftext", 5, 0.5),
    Job("text-to-extbinary", "merge --sample --extbinary", "sample.proftext", 6, 0.33),
    Job("extbinary-to-text", "merge --sample --text", "sample.afdo", 10, 0.33),
    Job("contexts", "merge --sample --extbinary", "contexts.afdo", 13, 0.33),
    Job("sample-hosts", "merge --sample --extbinary", "sample-hosts/*", 8, 0.33),
    Job("show", "show --all-functions --counts", "indexed/0.profdata", 2, 0.5),
    Job("overlap", "overlap", "indexed/[01].profdata", 3, 0.5),
    Job("memprof", "merge --profiled-binary memory/app", "memory/app.memprofraw", 6, 0.5),
    Job("templates-lcov", "export -format=lcov", "coverage/templates/*", 5, 0.4),
    Job("templates-json", "export", "coverage/templates/*", 12, 0.05),
    Job("templates-report", "report", "coverage/templates/*", 5, 0.4),
    Job("tests-lcov", "export -format=lcov", "coverage/tests/*", 20, 0.5),
    Job("tests-json", "export", "coverage/tests/*", 20, 0.05),
    Job("tests-report", "report", "coverage/tests/*", 20, 0.5),
]


class Result(NamedTuple):
    job: Job
    input_bytes: int
    peer: Cost
    ours: Cost
    floor: float  # seconds to read the inputs
    thread_gain: float  # the time on one thread over the time on two

    @property
    def times_faster(self) -> float:
        return self.peer.wall / self.ours.wall

    @property
    def serial_share(self) -> float:
        """Amdahl's law for two threads, solved for the serial part. Noise can put it outside 0 to 1."""
        return min(max(2 / self.thread_gain - 1, 0), 1)

    @property
    def is_fast_enough(self) -> bool:
        return self.times_faster >= self.job.times_faster

    @property
    def is_small_enough(self) -> bool:
        return self.ours.peak_mib <= self.peer.peak_mib * self.job.memory_share
