/* gzip through zlib, since libarchive's reader checks neither the CRC nor the length. */
#ifndef PROFVET_INPUT_CONTAINERS_GZIP_H
#define PROFVET_INPUT_CONTAINERS_GZIP_H

#include "input/containers/byte_stream.h"

byte_stream *decompress_gzip(byte_stream *packed);

#endif
