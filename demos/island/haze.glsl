// A plain material, in the island's air.
#include "air.glsl"

void surface(inout Surface s) {
    add_haze(s);
}
