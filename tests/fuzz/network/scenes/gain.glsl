uniform float gain = 1.0;
