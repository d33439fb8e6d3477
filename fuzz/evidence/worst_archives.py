"""Costly archives. Their time rightly follows the unpacked size, so none has to be unpacked to more than UNPACKED."""

import gzip
import io
import struct
import tarfile
import zipfile

from encoding import MIB, Budget, Builder, names

UNPACKED = 64 * MIB
PROFILE = b":ir\nf\n1\n1\n1\n"
BLOCK = tarfile.BLOCKSIZE
END_OF_TAR = bytes(2 * BLOCK)


def member(name: str, content: bytes, tar_format: int = tarfile.USTAR_FORMAT) -> bytes:
    header = tarfile.TarInfo(name)
    header.size = len(content)
    return header.tobuf(tar_format) + content + bytes(-len(content) % BLOCK)


def packed_tar(budget: Budget, each: bytes) -> bytes:
    return gzip.compress(each * max(1, UNPACKED * budget.size // MIB // len(each)) + END_OF_TAR, 6)


def zeros(budget: Budget) -> bytes:
    """A gigabyte for each megabyte, of which only the start need be seen."""
    piece = gzip.compress(bytes(8 * MIB))
    return piece * budget.items(len(piece))


def zip_of(paths: list[str], content: bytes) -> bytes:
    whole = io.BytesIO()
    with zipfile.ZipFile(whole, "w", zipfile.ZIP_DEFLATED) as archive:
        for path in paths:
            archive.writestr(zipfile.ZipInfo(path), content, zipfile.ZIP_DEFLATED)
    return whole.getvalue()


def zip_many_members(budget: Budget) -> bytes:
    count = budget.items(128)
    return zip_of([f"{name.decode()}.proftext" for name, _ in zip(names(), range(count), strict=False)], PROFILE)


def zip_shared_member(budget: Budget) -> bytes:
    """Every entry of the directory leads to one member."""
    single = zip_of(["a.proftext"], PROFILE + b"\n" * (4 * MIB))
    start = single.rindex(b"PK\1\2")
    entry = single[start : single.rindex(b"PK\5\6")]
    count = budget.items(len(entry), 0.9)
    end = b"PK\5\6" + struct.pack("<4xHHIIxx", count, count, count * len(entry), start)
    return single[:start] + entry * count + end


ARCHIVE_INPUTS: dict[str, Builder] = {
    "archive-zeros": zeros,
    "archive-repeated-function": lambda budget: gzip.compress(
        PROFILE + b"f\n1\n1\n1\n" * (UNPACKED * budget.size // MIB // 8), 6
    ),
    "archive-one-name": lambda budget: packed_tar(budget, member("a.proftext", PROFILE)),
    "archive-damaged-members": lambda budget: packed_tar(budget, member("a.proftext", PROFILE[:-2])),
    "archive-long-names": lambda budget: packed_tar(
        budget, member("\1/" * 30_000 + "a.proftext", PROFILE, tarfile.GNU_FORMAT)
    ),
    "archive-zip-many-members": zip_many_members,
    "archive-zip-shared-member": zip_shared_member,
}
