#include "os/posix_text.h"

#include <windows.h>

size_t decode_utf8(utf8_decoder *decoder, pv_string text, uint32_t *character) {
    (void)decoder;
    /* The system decodes only whole texts, so the shortest valid one is the first character. */
    for (size_t size = 1; size <= text.size && size <= 4; size++) {
        wchar_t units[2];
        int count = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text.data, (int)size, units, 2);
        if (count == 0) continue;
        *character = count == 1 ? units[0] : 0x10000 + ((units[0] & 0x3ffU) << 10) + (units[1] & 0x3ffU);
        return size;
    }
    return 0;
}

void close_decoder(utf8_decoder *decoder) { (void)decoder; }
