/* decode-exr INPUT OUTPUT: writes an OpenEXR image as a Radiance one, with no runs. */
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfRgbaFile.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <vector>

namespace {

using Pixel = std::array<float, 3>;

constexpr int BAND = 256; /* Rows at a time: as many as any compression keeps together. */

std::array<unsigned char, 4> to_rgbe(Pixel pixel) {
    for (float &value : pixel) /* Infinity is a sun that half precision could not hold. */
        value = std::isinf(value) && value > 0 ? 65504 : value > 0 ? std::min(value, 1e30F) : 0;
    float most = *std::max_element(pixel.begin(), pixel.end());
    if (most < 1e-30F)
        return {};
    int exponent;
    std::frexp(most * (1 + 1 / 511.0F), &exponent);
    float scale = std::ldexp(1.0F, 8 - exponent);
    auto byte = [scale](float value) {
        return static_cast<unsigned char>(std::min(std::lround(value * scale), 255L));
    };
    return {byte(pixel[0]), byte(pixel[1]), byte(pixel[2]),
            static_cast<unsigned char>(exponent + 128)};
}

/* What comes before "R", "G" and "B", as in Blender's "Layer.Combined.R". */
bool find_layer(const Imf::ChannelList &channels, std::string &layer) {
    layer.clear();
    for (auto at = channels.begin();
         channels.findChannel(layer + "R") == nullptr && at != channels.end(); ++at) {
        std::string name = at.name();
        layer = name.substr(0, name.rfind('.') + 1);
    }
    return channels.findChannel(layer + "R") != nullptr;
}

void read_rgb(Imf::InputFile &file, const std::string &layer, const Imath::Box2i &band,
              std::vector<Pixel> &pixels) {
    Imf::FrameBuffer buffer;
    for (int c = 0; c < 3; c++)
        buffer.insert(layer + "RGB"[c],
                      Imf::Slice::Make(Imf::FLOAT, &pixels[0][c], band, sizeof(Pixel)));
    file.setFrameBuffer(buffer);
    file.readPixels(band.min.y, band.max.y);
}

/* Luminance, with or without chroma. */
void read_luminance(Imf::RgbaInputFile &file, const Imath::Box2i &band,
                    std::vector<Pixel> &pixels) {
    std::vector<Imf::Rgba> halves(pixels.size());
    ptrdiff_t width = band.size().x + 1;
    file.setFrameBuffer(halves.data() - band.min.x - band.min.y * width, 1, size_t(width));
    file.readPixels(band.min.y, band.max.y);
    for (size_t i = 0; i < pixels.size(); i++)
        pixels[i] = {halves[i].r, halves[i].g, halves[i].b};
}

} // namespace

int main(int argc, char **argv) try {
    if (argc != 3)
        throw std::runtime_error("usage: decode-exr INPUT OUTPUT");
    Imf::InputFile file(argv[1]);
    std::string layer;
    std::unique_ptr<Imf::RgbaInputFile> luminance;
    if (!find_layer(file.header().channels(), layer)) {
        if (file.header().channels().findChannel("Y") == nullptr)
            throw std::runtime_error("it has no R, G and B channels, and no Y");
        luminance = std::make_unique<Imf::RgbaInputFile>(argv[1]);
    }
    const Imath::Box2i window = file.header().dataWindow();
    size_t width = size_t(window.size().x) + 1;
    std::ofstream out(std::filesystem::u8path(argv[2]), std::ios::binary);
    out << "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y " << window.size().y + 1 << " +X " << width
        << "\n";
    for (int y = window.min.y; y <= window.max.y; y += BAND) {
        Imath::Box2i band({window.min.x, y}, {window.max.x, std::min(y + BAND - 1, window.max.y)});
        std::vector<Pixel> pixels(width * size_t(band.size().y + 1));
        std::vector<std::array<unsigned char, 4>> bytes(pixels.size());
        if (luminance)
            read_luminance(*luminance, band, pixels);
        else
            read_rgb(file, layer, band, pixels);
        std::transform(pixels.begin(), pixels.end(), bytes.begin(), to_rgbe);
        out.write(reinterpret_cast<const char *>(bytes.data()), std::streamsize(4 * bytes.size()));
    }
    return out.flush() ? 0 : 1;
} catch (const std::exception &fault) {
    std::printf("ERROR: %s\n", fault.what());
    return 1;
}
