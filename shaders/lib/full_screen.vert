// The vertex shader of one triangle that covers the viewport, or of rectangles that cover parts.
layout(location = 0) in vec4 corners;
out vec2 v_place; // From 0 to 1 across the viewport.

void main() {
#ifdef TILED
    v_place = mix(corners.xy, corners.zw, bvec2(gl_VertexID & 1, gl_VertexID >> 1));
#else
    v_place = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
#endif
    gl_Position = vec4(v_place * 2.0 - 1.0, 0.0, 1.0);
}
