// Enlarges along one axis with a Catmull-Rom spline: across the picture, and in the last step up it.
// Its overshoot is clamped, so that edges are sharp and have no halo.
uniform sampler2D source;

in vec2 v_place;
out vec4 result;

#ifdef LAST_STEP
const ivec2 AXIS = ivec2(0, 1);
#else
const ivec2 AXIS = ivec2(1, 0);
#endif

void main() {
    ivec2 size = textureSize(source, 0);
    float place = dot(v_place * vec2(size), vec2(AXIS)) - 0.5, t = fract(place);
    ivec2 first = ivec2(gl_FragCoord.xy) * AXIS.yx + AXIS * int(floor(place));
    vec4 a = texelFetch(source, max(first - AXIS, 0), 0), b = texelFetch(source, max(first, 0), 0);
    vec4 c = texelFetch(source, min(first + AXIS, size - 1), 0);
    vec4 d = texelFetch(source, min(first + 2 * AXIS, size - 1), 0);
    float s = 1.0 - t, before = -0.5 * t * s * s, after = -0.5 * t * t * s;
    float near = 1.0 + t * t * (1.5 * t - 2.5);
    vec4 spline = a * before + b * near + c * (1.0 - before - near - after) + d * after;
    result = clamp(spline, min(b, c), max(b, c));
}
