// Reads an image that has MSAA samples to a pixel, or one.
#ifdef MSAA
uniform sampler2DMS source;

// llvmpipe keeps each sample in an image of its own. Neighbours start with different ones, so that
// it waits for the memory of all at once.
vec4 mean_of_samples(ivec2 pixel) {
    int first = int(gl_FragCoord.x);
    vec4 sum = vec4(0.0);
    for (int i = 0; i < MSAA; i++)
        sum += texelFetch(source, pixel, int(uint(first + i) % uint(MSAA)));
    return sum / float(MSAA);
}
#else
uniform sampler2D source;

vec4 mean_of_samples(ivec2 pixel) {
    return texelFetch(source, pixel, 0);
}
#endif
