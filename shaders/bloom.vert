#include "cover.glsl"
