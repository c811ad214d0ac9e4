// Fast approximate antialiasing (Lottes, 2009), in its short form: a blur along each edge. For a
// picture that is to be enlarged, it also sharpens across them, by what bilinear filtering will
// blur. It works on sRGB values.
uniform sampler2D source;
uniform float sharpening;

in vec2 v_place;
out vec4 result;

float luma(vec4 color) {
    return dot(color, vec4(0.25, 0.5, 0.1, 0.15));
}

vec4 tap(vec2 offset) {
    return textureLod(source, v_place + offset, 0.0);
}

void main() {
    vec2 texel = 1.0 / vec2(textureSize(source, 0));
    vec4 color = texelFetch(source, ivec2(gl_FragCoord.xy), 0);
    vec4 a = tap(texel * vec2(-0.5, -0.5)), b = tap(texel * vec2(0.5, -0.5));
    vec4 c = tap(texel * vec2(-0.5, 0.5)), d = tap(texel * vec2(0.5, 0.5));
#ifdef FXAA
    vec2 along = vec2(luma(c + d - a - b), luma(a + c - b - d));
    float contrast = length(along);
    along /= contrast + 1e-5;
    // The flatter the edge, the longer its steps.
    along *= clamp(0.25 / (min(abs(along.x), abs(along.y)) + 1e-3), 0.6, 1.5) * texel;
    color = mix(color, 0.5 * (tap(along) + tap(-along)), 0.8 * smoothstep(0.03, 0.09, contrast));
#endif
    vec4 detail = color - 0.25 * (a + b + c + d);
    result = color + clamp(sharpening * detail, -0.04, 0.04); // More would draw halos.
}
