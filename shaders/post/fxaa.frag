// Fast approximate antialiasing (Lottes, 2009), in its short form: a blur along each edge. It works
// on sRGB values.
uniform sampler2D source;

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
    vec4 centre = texelFetch(source, ivec2(gl_FragCoord.xy), 0);
    vec4 corners = vec4(luma(tap(texel * vec2(-0.5, -0.5))), luma(tap(texel * vec2(0.5, -0.5))),
                        luma(tap(texel * vec2(-0.5, 0.5))), luma(tap(texel * vec2(0.5, 0.5))));
    float low = min(min(corners.x, corners.y), min(corners.z, corners.w));
    float high = max(max(corners.x, corners.y), max(corners.z, corners.w));
    vec2 along = vec2(dot(corners, vec4(-1.0, -1.0, 1.0, 1.0)), dot(corners, vec4(1.0, -1.0, 1.0, -1.0)));
    // The flatter the edge, the longer its steps.
    along /= length(along) + 1e-5;
    along *= clamp(0.25 / (min(abs(along.x), abs(along.y)) + 1e-3), 0.6, 1.5) * texel;
    float contrast = smoothstep(0.5, 1.0, (high - low) / max(0.04, 0.12 * high));
    result = mix(centre, 0.5 * (tap(along) + tap(-along)), 0.8 * contrast);
}
