// The layers of occlusion's G-buffer, which finish.glsl fills. The result has FACE_LAYER too.
const int LIGHT_LAYER = 0, NORMAL_LAYER = 1, COLOR_LAYER = 2, FACE_LAYER = 3;
