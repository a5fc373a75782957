#ifndef SEALING_H
#define SEALING_H

#include <stdint.h>
#include <string.h>

// Gives an archive the header that suits its bytes, so that a change gets past the checksum.
static inline void seal(unsigned char *bytes, size_t size) {
    uint32_t header[3] = {size, ~size, UINT32_MAX};
    for (size_t bit = 8 * sizeof header; bit < 8 * size; bit++)
        header[2] = header[2] >> 1 ^ ((header[2] ^ bytes[bit / 8] >> bit % 8) & 1 ? 0xedb88320U : 0);
    header[2] = ~header[2];
    memcpy(bytes, header, sizeof header);
}

#endif
