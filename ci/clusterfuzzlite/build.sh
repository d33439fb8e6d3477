#!/usr/bin/env bash
# Builds the fuzz targets into $OUT, each with its dictionary and seed corpus. Run it in the project's root. CMake takes
# $CC, $CFLAGS, $CXX, $CXXFLAGS and $LIB_FUZZING_ENGINE from the environment.
set -euo pipefail

# Static, since the targets run in another image, which lacks the shared libraries.
cmake -S . -B "$WORK/build" -DCMAKE_BUILD_TYPE=None -DPROFVET_FUZZ=ON -DCMAKE_PROJECT_INCLUDE="$PWD/ci/clusterfuzzlite/static.cmake"
cmake --build "$WORK/build" --parallel "$(nproc)" --target fuzz-targets

PYTHONPATH=fuzz python3 -B - "$WORK/build/fuzz" "$OUT" <<'END'
import shutil
import sys
from pathlib import Path

from driver.targets import all_targets, pack

built, out = map(Path, sys.argv[1:])
for target in all_targets().values():
    shutil.copy(built / target.program, out)
    shutil.copy(target.dictionary, out / f"{target.program}.dict")
    pack(target.corpus(), out / f"{target.program}_seed_corpus.zip")
END
