// Reads a texture with anisotropic filtering, the driver's or our own.
#ifdef MANUAL_ANISOTROPY
const float MAX_TAPS = 8.0;

// Averages taps along the pixel's footprint, each about as wide as that is.
vec4 read_map(sampler2D map, vec2 uv) {
    vec2 size = vec2(textureSize(map, 0));
    vec2 across = dFdx(uv) * size, down = dFdy(uv) * size;
    vec2 along = dot(across, across) > dot(down, down) ? across : down;
    float span = max(length(along), 1.0);
    float width = max(abs(across.x * down.y - across.y * down.x) / span, 1.0);
    float taps = clamp(ceil(span / width - 0.4), 1.0, MAX_TAPS);
    float level = log2(max(span / taps, width));

    vec2 stride = along / (size * taps);
    uv -= stride * (taps - 1.0) * 0.5;
    vec4 sum = vec4(0.0);
    for (float i = 0.0; i < taps; i++)
        sum += textureLod(map, uv + stride * i, level);
    return sum / taps;
}
#else
vec4 read_map(sampler2D map, vec2 uv) {
    return texture(map, uv);
}
#endif
