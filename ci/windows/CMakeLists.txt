# The libraries that Debian has no Windows build of, from Debian's sources, so that profvet.exe needs no DLL beside it.
# Their own build systems would spend minutes on probing, writers and tools. This takes only what profvet calls.
cmake_minimum_required(VERSION 3.16)
project(profvet_windows_libraries LANGUAGES C)

set(SOURCES "" CACHE PATH "The folder that holds the unpacked source packages")
foreach(package bzip2 cmocka libarchive libyaml libzstd tre xz-utils)
    file(GLOB ${package} ${SOURCES}/${package}-[0-9]*)
endforeach()
set(CMAKE_C_FLAGS_RELEASE -O2)
add_compile_options(-w)

# library(NAME FOLDER HEADERS path.. FILES name.. DEFINES definition..), with paths from FOLDER and names without ".c"
function(library name folder)
    cmake_parse_arguments(given "" "" "HEADERS;FILES;DEFINES" ${ARGN})
    list(TRANSFORM given_FILES REPLACE "(.+)" "${folder}/\\1.c")
    list(TRANSFORM given_HEADERS PREPEND ${folder}/)
    add_library(${name} STATIC ${given_FILES})
    target_compile_definitions(${name} PRIVATE ${given_DEFINES})
    target_include_directories(${name} PRIVATE ${PROJECT_BINARY_DIR}/include)
    set_target_properties(${name} PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
    file(COPY ${given_HEADERS} DESTINATION ${PROJECT_BINARY_DIR}/include)
endfunction()

library(bz2 ${bzip2} HEADERS bzlib.h DEFINES BZ_EXPORT
        FILES blocksort bzlib compress crctable decompress huffman randtable)

library(zstd ${libzstd}/lib HEADERS zstd.h zstd_errors.h DEFINES ZSTD_DISABLE_ASM DYNAMIC_BMI2=0 ZSTD_TRACE=0
        FILES common/entropy_common common/error_private common/fse_decompress common/xxhash common/zstd_common
              decompress/huf_decompress decompress/zstd_ddict decompress/zstd_decompress
              decompress/zstd_decompress_block)

set(features LZMA1 LZMA2 DELTA X86 ARM ARM64 ARMTHUMB IA64 POWERPC SPARC)
list(TRANSFORM features PREPEND HAVE_DECODER_)
library(lzma ${xz-utils}/src/liblzma HEADERS api/lzma.h api/lzma
        DEFINES ${features} HAVE_CHECK_CRC32 HAVE_CHECK_CRC64 HAVE_CHECK_SHA256 HAVE_STDBOOL_H HAVE_INTTYPES_H
                HAVE_VISIBILITY=0 LZMA_API_STATIC NDEBUG
        FILES check/check check/crc32_fast check/crc32_table check/crc64_fast check/crc64_table check/sha256
              common/alone_decoder common/block_decoder common/block_header_decoder common/block_util common/common
              common/filter_common common/filter_decoder common/filter_flags_decoder common/index_hash
              common/stream_decoder common/stream_flags_common common/stream_flags_decoder common/vli_decoder
              common/vli_size delta/delta_common delta/delta_decoder lz/lz_decoder lzma/lzma2_decoder lzma/lzma_decoder
              simple/arm simple/arm64 simple/armthumb simple/ia64 simple/powerpc simple/simple_coder
              simple/simple_decoder simple/sparc simple/x86)
foreach(folder check common delta lz lzma rangecoder simple ../common)
    target_include_directories(lzma PRIVATE ${xz-utils}/src/liblzma/${folder})
endforeach()

set(parts acl check_magic cryptor entry entry_sparse entry_xattr hmac ppmd8 rb read read_add_passphrase read_open_fd
          read_open_memory read_support_filter_bzip2 read_support_filter_xz read_support_filter_zstd
          read_support_format_empty read_support_format_raw read_support_format_tar read_support_format_zip string
          string_sprintf util virtual windows)
list(TRANSFORM parts PREPEND archive_)
# Its sources have a configuration for mingw, which Android's tools are built with.
library(archive ${libarchive}/libarchive HEADERS archive.h archive_entry.h FILES ${parts}
        DEFINES PLATFORM_CONFIG_H="../contrib/android/config/windows_host.h" __LIBARCHIVE_CONFIG_H_INCLUDED
                LIBARCHIVE_STATIC LZMA_API_STATIC BZ_EXPORT HAVE_ZLIB_H HAVE_BZLIB_H HAVE_LZMA_H HAVE_LIBLZMA HAVE_ZSTD_H HAVE_LIBZSTD)

# With no wide characters, TRE matches bytes, as the C library does elsewhere.
file(CONFIGURE OUTPUT include/tre-config.h CONTENT "#include <sys/types.h>\n#define TRE_REGEX_T_FIELD value\n")
library(regex ${tre}/lib HEADERS regex.h tre.h DEFINES TRE_VERSION="" HAVE_ISASCII HAVE_ISBLANK NDEBUG
        FILES regcomp regerror regexec tre-ast tre-compile tre-match-backtrack tre-match-parallel tre-mem tre-parse
              tre-stack)

library(yaml ${libyaml} HEADERS include/yaml.h FILES src/api src/loader src/parser src/reader src/scanner src/emitter
                                                     src/writer
        DEFINES YAML_DECLARE_STATIC YAML_VERSION_STRING="" YAML_VERSION_MAJOR=0 YAML_VERSION_MINOR=0
                YAML_VERSION_PATCH=0)

library(cmocka ${cmocka} HEADERS include/cmocka.h include/cmocka_private.h FILES src/cmocka
        DEFINES HAVE_INTTYPES_H HAVE_SIGNAL_H HAVE_SNPRINTF HAVE_VSNPRINTF HAVE_GCC_THREAD_LOCAL_STORAGE
                __USE_MINGW_ANSI_STDIO=1)
