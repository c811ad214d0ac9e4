/* Reading JPEG files, with libjpeg. The names of markers are those of ITU-T T.81. */
#include "asset/image/formats.h"
#include "platform/library.h"

#include <setjmp.h>
#include <string.h>

#include <jpeglib.h>

#include <jerror.h>

#define FUNCTIONS(X)                                                                               \
    X(jpeg_std_error)                                                                              \
    X(jpeg_CreateDecompress)                                                                       \
    X(jpeg_mem_src)                                                                                \
    X(jpeg_read_header)                                                                            \
    X(jpeg_start_decompress)                                                                       \
    X(jpeg_read_scanlines)                                                                         \
    X(jpeg_finish_decompress)                                                                      \
    X(jpeg_destroy_decompress)

enum {
    SOF0 = 0xC0,       /* Baseline. */
    SOF2 = 0xC2,       /* Progressive. */
    ARITHMETIC = 0x08, /* Added to either. */
    DHT = 0xC4,
    JPG = 0xC8,
    DAC = 0xCC,
    SOF15 = 0xCF,
    RST0 = 0xD0,
    RST7 = 0xD7,
    SOI = 0xD8,
    EOI = 0xD9,
    SOS = 0xDA,
    APP1 = 0xE1,
    /* Every scan is a pass over the whole image. Encoders write about ten. */
    MAX_SCANS = 100,
};

typedef struct Segment {
    uint8_t marker;
    const uint8_t *data;
    size_t size;
} Segment;

/* Steps over coded data and padding, in which 0xFF is followed by 0, 0xFF or a restart marker. */
static bool next_segment(OrrBytes bytes, size_t *at, Segment *segment, OrrError *err) {
    uint8_t marker = 0;
    while (marker == 0 || marker == 0xFF || (marker >= RST0 && marker <= RST7)) {
        const uint8_t *found = memchr(bytes.data + *at, 0xFF, bytes.size - *at);
        if (!found || found + 1 == bytes.data + bytes.size)
            return ORR_IMAGE_CUT_OFF(err);
        marker = found[1];
        *at = (size_t)(found + 1 - bytes.data);
    }
    *segment = (Segment){.marker = marker};
    size_t left = bytes.size - ++*at;
    if (marker == EOI)
        return true;
    size_t length = left < 2 ? SIZE_MAX : orr_big_endian(bytes.data + *at, 2);
    if (length > left)
        return ORR_IMAGE_CUT_OFF(err);
    if (length < 2)
        return ORR_IMAGE_DAMAGED(err, "a JPEG segment has no length");
    segment->data = bytes.data + *at + 2;
    segment->size = length - 2;
    *at += length;
    return true;
}

static bool is_frame(uint8_t marker) {
    return marker >= SOF0 && marker <= SOF15 && marker != DHT && marker != JPG && marker != DAC;
}

static bool matches(OrrBytes bytes) {
    return bytes.size >= 2 && bytes.data[0] == 0xFF && bytes.data[1] == SOI;
}

static bool measure(OrrBytes bytes, uint32_t size[2], OrrError *err) {
    size_t at = 2;
    Segment segment;
    do {
        if (!next_segment(bytes, &at, &segment, err))
            return false;
    } while (!is_frame(segment.marker) && segment.marker != EOI);
    if (segment.size < 6)
        return ORR_IMAGE_DAMAGED(err, "it has no JPEG frame header");
    if ((segment.marker & ~ARITHMETIC) > SOF2 || segment.data[0] != 8)
        return ORR_FAIL(err, ORR_ERROR_FORMAT,
                        "lossless and 12-bit JPEG are not supported: save it as "
                        "a baseline or progressive JPEG");
    size[0] = orr_big_endian(segment.data + 3, 2);
    size[1] = orr_big_endian(segment.data + 1, 2);
    return true;
}

typedef struct Decoder {
    struct jpeg_decompress_struct jpeg; /* First, so that the callbacks can find the rest. */
    struct jpeg_error_mgr errors;
    struct jpeg_progress_mgr progress;
    struct {
        FUNCTIONS(ORR_LIBRARY_MEMBER)
    } library;
    jmp_buf escape;
    bool has_run_out;
    OrrImage image;
    OrrError *err;
} Decoder;

static void give_up(j_common_ptr jpeg) {
    Decoder *decoder = (Decoder *)jpeg;
    char cause[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, cause);
    if (jpeg->err->msg_code == JERR_OUT_OF_MEMORY)
        orr_error_set(decoder->err, ORR_ERROR_LIMIT, "there is not enough memory for the image");
    else if (decoder->has_run_out)
        orr_error_set(decoder->err, ORR_ERROR_FORMAT, "the image is cut off");
    else
        orr_error_set(decoder->err, ORR_ERROR_FORMAT, "the image is damaged: %s", cause);
    longjmp(decoder->escape, 1);
}

/* A file that ends with no marker is whole unless pixels were still wanted. */
static void note_warning(j_common_ptr jpeg, int level) {
    Decoder *decoder = (Decoder *)jpeg;
    int code = jpeg->err->msg_code;
    if (level >= 0)
        return;
    if (decoder->has_run_out && (code == JWRN_HIT_MARKER || code == JWRN_MUST_RESYNC))
        give_up(jpeg);
    decoder->has_run_out |= code == JWRN_JPEG_EOF;
    decoder->image.flaw = code == JWRN_JPEG_EOF          ? "it has no end marker"
                          : code == JWRN_EXTRANEOUS_DATA ? "it has stray bytes between its parts"
                                                         : "some of its data is not valid";
}

static void count_scans(j_common_ptr jpeg) {
    Decoder *decoder = (Decoder *)jpeg;
    if (decoder->jpeg.input_scan_number <= MAX_SCANS)
        return;
    orr_error_set(decoder->err, ORR_ERROR_LIMIT, "the JPEG is over the limit of %d scans",
                  MAX_SCANS);
    longjmp(decoder->escape, 1);
}

/* Adobe's programs, which write nearly all such files, store inks inverted. */
static void mix_inks(OrrImage *image) {
    for (uint8_t *at = image->pixels; at < image->pixels + orr_image_size(image); at += 4) {
        for (int c = 0; c < 3; c++)
            at[c] = (uint8_t)((at[c] * at[3] + 127) / 255);
        at[3] = 255;
    }
}

static bool read_pixels(Decoder *decoder, OrrBytes bytes, const uint32_t size[2]) {
    struct jpeg_decompress_struct *jpeg = &decoder->jpeg;
    if (setjmp(decoder->escape))
        return false;
    decoder->library.jpeg_CreateDecompress(jpeg, JPEG_LIB_VERSION, sizeof *jpeg);
    jpeg->progress = &decoder->progress;
    decoder->library.jpeg_mem_src(jpeg, bytes.data, (unsigned long)bytes.size);
    decoder->library.jpeg_read_header(jpeg, TRUE);
    if (jpeg->image_width != size[0] || jpeg->image_height != size[1])
        return ORR_IMAGE_DAMAGED(decoder->err, "it has two sizes");
    jpeg->out_color_space = jpeg->num_components == 4 ? JCS_CMYK : JCS_EXT_RGBA;
    decoder->library.jpeg_start_decompress(jpeg);
    decoder->image.pixels = orr_alloc((size_t)size[0] * size[1], 4);
    while (jpeg->output_scanline < size[1])
        decoder->library.jpeg_read_scanlines(
            jpeg, &(JSAMPROW){decoder->image.pixels + (size_t)jpeg->output_scanline * size[0] * 4},
            1);
    if (jpeg->num_components == 4)
        mix_inks(&decoder->image);
    decoder->library.jpeg_finish_decompress(jpeg);
    return true;
}

static bool decode(OrrBytes bytes, const uint32_t size[2], OrrImage *out, OrrError *err) {
    Decoder decoder = {.progress = {count_scans}, .image = {size[0], size[1]}, .err = err};
    /* Each block of 8x8 pixels takes at least one bit. */
    if (bytes.size * 8 < (size_t)size[0] * size[1] / 64)
        return ORR_IMAGE_CUT_OFF(err);
    if (!ORR_LIBRARY_BIND(&decoder.library, FUNCTIONS, "jpeg",
                          JPEG_LIB_VERSION == 62 ? 62 : JPEG_LIB_VERSION / 10, err))
        return false;
    decoder.jpeg.err = decoder.library.jpeg_std_error(&decoder.errors);
    decoder.errors.error_exit = give_up;
    decoder.errors.emit_message = note_warning;
    bool ok = read_pixels(&decoder, bytes, size);
    decoder.library.jpeg_destroy_decompress(&decoder.jpeg);
    if (ok)
        *out = decoder.image;
    else
        orr_image_free(&decoder.image);
    return ok;
}

OrrBytes orr_jpeg_exif(OrrBytes file) {
    enum { SIGNATURE = 6 };
    size_t at = 2;
    Segment segment;
    OrrError ignored;
    while (matches(file) && next_segment(file, &at, &segment, &ignored) && segment.marker != SOS &&
           segment.marker != EOI)
        if (segment.marker == APP1 && segment.size > SIGNATURE && !memcmp(segment.data, "Exif", 5))
            return (OrrBytes){file.data + at - segment.size + SIGNATURE, segment.size - SIGNATURE};
    return (OrrBytes){0};
}

const OrrImageFormat orr_jpeg_format = {"JPEG", matches, measure, decode};
