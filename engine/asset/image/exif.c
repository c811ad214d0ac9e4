/* Cameras store a photograph as the sensor lay, and note in EXIF which way up it is. */
#include "asset/image/formats.h"

#include <stdlib.h>
#include <string.h>

enum { ORIENTATION_TAG = 0x0112, TYPE_SHORT = 3, TYPE_LONG = 4, HEADER_SIZE = 8, ENTRY_SIZE = 12 };

/* From the first directory, since the second describes the thumbnail. 0 if it has none. */
static uint32_t read_orientation(OrrBytes tiff) {
    if (tiff.size < HEADER_SIZE ||
        (memcmp(tiff.data, "II*\0", 4) != 0 && memcmp(tiff.data, "MM\0*", 4) != 0))
        return 0;
    uint32_t (*number)(const uint8_t *, int) =
        tiff.data[0] == 'I' ? orr_little_endian : orr_big_endian;
    size_t directory = number(tiff.data + 4, 4);
    if (directory > tiff.size - 2)
        return 0;
    size_t room = (tiff.size - directory - 2) / ENTRY_SIZE;
    for (size_t i = 0; i < ORR_MIN(number(tiff.data + directory, 2), room); i++) {
        const uint8_t *entry = tiff.data + directory + 2 + i * ENTRY_SIZE;
        uint32_t type = number(entry + 2, 2);
        if (number(entry, 2) == ORIENTATION_TAG && (type == TYPE_SHORT || type == TYPE_LONG))
            return number(entry + 8, type == TYPE_SHORT ? 2 : 4);
    }
    return 0;
}

void orr_image_orient(OrrImage *image, OrrBytes file) {
    uint32_t orientation = read_orientation(orr_jpeg_exif(file));
    if (orientation < 2 || orientation > 8)
        return;
    /* Which stored axes are read backwards, and whether they then change places. */
    bool flips_x = orientation == 2 || orientation == 3 || orientation >= 7;
    bool flips_y = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
    bool transposes = orientation >= 5;

    size_t width = image->width, height = image->height;
    uint8_t *upright = orr_alloc(width * height, 4);
    for (size_t y = 0; y < height; y++) {
        const uint8_t *row = image->pixels + (flips_y ? height - 1 - y : y) * width * 4;
        for (size_t x = 0; x < width; x++)
            memcpy(upright + (transposes ? x * height + y : y * width + x) * 4,
                   row + (flips_x ? width - 1 - x : x) * 4, 4);
    }
    free(image->pixels);
    *image = (OrrImage){(uint32_t)(transposes ? height : width),
                        (uint32_t)(transposes ? width : height), .pixels = upright};
}
