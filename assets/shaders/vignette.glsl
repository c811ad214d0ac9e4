// An effect that darkens the picture towards its corners: Render.effect = "shaders/vignette.glsl".
uniform float strength = 0.6; // From 0 to 1.
uniform vec3 tint = vec3(0.0); // What the corners fade to.

void effect(inout Pixel p) {
    float corner = smoothstep(0.25, 0.75, distance(p.uv, vec2(0.5)));
    p.color = mix(p.color, tint, strength * corner);
}
