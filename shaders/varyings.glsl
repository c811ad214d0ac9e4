// What mesh.vert hands to mesh.frag. Each defines VARYING as its own end.
#ifdef TEXTURED
VARYING vec2 v_uv;
#endif

flat VARYING vec4 v_color;
#ifndef UNLIT
VARYING vec3 v_position;
VARYING vec3 v_normal; // Of any length.
flat VARYING vec2 v_finish; // Roughness and metalness.
#endif
#ifdef EMISSIVE
flat VARYING vec3 v_emissive;
#endif
#ifdef NORMAL_MAP
VARYING vec4 v_tangent;
#endif
#ifdef VERTEX_COLORS
centroid VARYING vec4 v_vertex_color;
#endif
#ifdef ALPHA_MASK
flat VARYING float v_alpha_cutoff;
#endif
#ifdef BACK_THEN_FRONT
flat VARYING int v_shows_front;
#endif
