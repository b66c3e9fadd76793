"""The libraries: where their sources lie, how to compile them, and how their authors test them."""
from dataclasses import dataclass


@dataclass
class Test:
    """A program that is linked with the library, and a shell command that succeeds in the library's folder."""

    files: str
    command: str = "$PROGRAM"
    flags: str = ""


@dataclass
class Library:
    crate: str
    version: str
    folder: str
    files: str
    flags: str = ""
    # The functions of drivers.c that are timed. Each takes what the one before it gave.
    steps: tuple[str, ...] = ("compress_all", "decompress_all")
    tests: tuple[Test, ...] = ()


BZIP2_SAMPLES = "for n in 1 2 3; do $PROGRAM -$n < sample$n.ref | cmp - sample$n.bz2 && $PROGRAM -d < sample$n.bz2 | cmp - sample$n.ref || exit 1; done"
DEFLATE_TESTS = "checksums custom_malloc fastloop incomplete_codes invalid_streams litrunlen_overflow overread size_edge_cases trailing_bytes"
# With their guards defined, the headers of intrinsics and inline assembly leave the portable C in place.
DEFLATE_PORTABLE = " ".join(
    f"-DLIB_X86_{header}_H" for header in "ADLER32_IMPL CPU_FEATURES CRC32_IMPL DECOMPRESS_IMPL FIND_MIN_COST_PATH MATCHFINDER_IMPL".split())
LZ4_EXAMPLES = "frameCompress blockStreaming_doubleBuffer blockStreaming_ringBuffer streamingHC_ringBuffer"

LIBRARIES = {
    "zlib": Library("libz-sys", "1.1.22", "src/zlib", "adler32 compress crc32 deflate inffast inflate inftrees trees uncompr zutil"),
    "lz4": Library(
        "lz4-sys", "1.11.1", "liblz4/lib", "lz4 lz4hc lz4frame xxhash",
        tests=tuple(Test(f"../examples/{name}", "cp lz4.c $PROGRAM.in && $PROGRAM $PROGRAM.in | grep -i 'verify *: *ok'") for name in LZ4_EXAMPLES.split())),
    "bzip2": Library(
        "bzip2-sys", "0.1.13", "bzip2-1.0.8", "blocksort bzlib compress crctable decompress huffman randtable",
        tests=(Test("bzip2", BZIP2_SAMPLES),)),
    "zstd": Library(
        "zstd-sys", "2.0.15", "zstd/lib", "common/* compress/* decompress/*",
        "-DZSTD_DISABLE_ASM -DZSTD_NO_INTRINSICS -DDYNAMIC_BMI2=0 -DZSTD_TRACE=0"),
    "libdeflate": Library(
        "libdeflate-sys", "1.27.1", "libdeflate", "lib/*", DEFLATE_PORTABLE,
        tests=tuple(Test(f"programs/test_{name} programs/*_util", flags="-lz") for name in DEFLATE_TESTS.split())),
    "expat": Library(
        "expat-sys", "2.1.6", "expat", "lib/xmlparse lib/xmlrole lib/xmltok",
        "-Ilib -DHAVE_MEMMOVE -DBYTEORDER=1234 -DXML_NS -DXML_DTD -DXML_CONTEXT_BYTES=1024", ("parse",),
        (Test("tests/runtests tests/chardata tests/minicheck"),)),
    "sqlite": Library("libsqlite3-sys", "0.35.0", "sqlite3", "sqlite3", "-DSQLITE_THREADSAFE=0", ("query",)),
}
