// From linear light and its residual to the scene's colour, as engine/render/post/develop.h tells.
#include "lib/frame.glsl"
#include "lib/noise.glsl"
#include "lib/display.glsl"

uniform sampler2D light, rest, sharp_rest;

layout(location = 0) out vec4 result;

#include "post/user_effect.glsl"

void main() {
    vec4 exposed = texelFetch(light, ivec2(gl_FragCoord.xy), 0);
    vec3 color = texelFetch(rest, ivec2(gl_FragCoord.xy), 0).rgb;
#ifdef USER_EFFECT
    apply_user_effect(exposed.rgb, color);
#endif
#ifdef RESIDUAL
    color += display_exposed(exposed.rgb);
#endif
    result = encoded(vec4(color, exposed.a), dither_of(exposed.rgb));
    write_second(exposed.rgb, 1.0, 1.0);
}
