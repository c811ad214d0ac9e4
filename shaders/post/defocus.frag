// Depth of field: gathers the pixels whose discs reach this one. What is behind it spreads over it
// no further than it is blurred itself, so a sharp edge stays sharp.
#include "lib/frame.glsl"
#include "lib/pixel.glsl"
#include "lib/noise.glsl"
#include "post/lens.glsl"

uniform sampler2D reach;

layout(location = 0) out vec4 result;
layout(location = 1) out vec4 second;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec4 own = texelFetch(rest, pixel, 0);
    float own_blur = abs(blur_at(own.a));
    vec2 around = textureLod(reach, gl_FragCoord.xy / (16.0 * vec2(textureSize(reach, 0))), 0.0).rg;
    float radius = max(own_blur, around.x);
    float count = clamp(ceil(3.0 * radius * radius), 1.0, 8.0 * frame.max_taps), i = 0.0;
    float spacing = radius * sqrt(PI / count);
    // Each tap stands for its area of a disc whose light is spread over all of it.
    vec4 sum = texelFetch(light, pixel, 0) * 1e-6, rest_sum = vec4(own.rgb, 1.0) * 1e-6;
    vec4 front = vec4(0.0), front_rest = vec4(0.0);
    vec2 way = vec2(1.0, 0.0);
    do {
        vec2 off = disc_point(i, count, way) * (radius < 0.25 ? 0.0 : radius);
        ivec2 there = ivec2(clamp(gl_FragCoord.xy + off, vec2(0.0), frame.picture_size - 1.0));
        vec4 fine = texelFetch(rest, there, 0);
        float depth = fine.a;
        float blur = abs(blur_at(depth));
        bool is_front = depth < own.a && blur > own_blur + 1.0;
        blur = is_front ? blur : min(blur, own_blur);
        float weight = clamp((blur - length(off)) / max(spacing, 1.0) + 0.75, 0.0, 1.0) * min(2.0 * blur, 1.0);
        // A mipmap fills the gaps between taps. At an edge it would smear what is sharp, so it is only
        // for what is blurred alike.
        float width = min(2.0 * spacing, 0.45 * blur);
        float level = step(2.0, width) + step(4.0, width) + step(8.0, width);
        vec2 uv = (vec2(there) + 0.5) / frame.picture_size;
        vec4 coarse = textureLod(rest, uv, level);
        float leeway = around.y > 0.4 * blur ? 0.25 : 0.002;
        level *= step(abs(coarse.a - depth), leeway * abs(depth - levelled(lens.y)));
        vec4 tap = textureLod(light, uv, level), tap_rest = vec4(level > 0.0 ? coarse.rgb : fine.rgb, 1.0);
        float front_weight = is_front ? weight * radius * radius / (count * blur * blur) : 0.0;
        weight = is_front ? 0.0 : weight;
        front += tap * front_weight;
        front_rest += tap_rest * front_weight;
        sum += tap * weight;
        rest_sum += tap_rest * weight;
    } while (++i < count);
    if (own_blur < 0.25) {
        sum = texelFetch(light, pixel, 0);
        rest_sum = vec4(own.rgb, 1.0);
    }
    float cover = min(front_rest.a, 1.0), front_scale = cover / max(front_rest.a, 1e-9);
    result = front * front_scale + sum * ((1.0 - cover) / rest_sum.a);
    second = vec4(front_rest.rgb * front_scale + rest_sum.rgb * ((1.0 - cover) / rest_sum.a), own.a);
}
