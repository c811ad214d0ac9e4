// Reads an image that has MSAA samples to a pixel, or one.
#ifdef MSAA
uniform sampler2DMS source;

vec4 mean_of_samples(ivec2 pixel) {
    vec4 sum = vec4(0.0);
    for (int i = 0; i < MSAA; i++)
        sum += texelFetch(source, pixel, i);
    return sum / float(MSAA);
}
#else
uniform sampler2D source;

vec4 mean_of_samples(ivec2 pixel) {
    return texelFetch(source, pixel, 0);
}
#endif
