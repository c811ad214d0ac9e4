/* Private to asset/image/. The quick way with nearly all PNG files: 8 bits of RGB or RGBA, in
 * order. */
#pragma once
#include "asset/image/image.h"

/* `stream` is zlib's. False, with nothing said, unless it is exactly the rows of such an image. */
bool orr_png_decode_rows(OrrBytes stream, const uint32_t size[2], size_t channels, OrrImage *out);
