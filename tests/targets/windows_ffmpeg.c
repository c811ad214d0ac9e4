/* Stands in for ffmpeg.exe: it copies its input to the file that is named last. */
#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv) {
    const char *name = argv[argc - 1];
    if (strcmp(name, "-") == 0)
        return 0;
    FILE *file = fopen(name, "wb");
    _setmode(0, _O_BINARY);
    for (int byte; file && (byte = getchar()) != EOF;)
        fputc(byte, file);
    return !file || fclose(file) != 0;
}
