/* replay-models FORMAT FILE...: runs fuzzing inputs with no fuzzer, and prints a line for each. */
#include "platform/files.h"
#include "readers.h"

#include <stdio.h>

int main(int argc, char **argv) {
    for (int i = 2; i < argc; i++) {
        OrrBytes input;
        OrrError err;
        if (!orr_file_read(argv[i], 16 * ORR_MB, &input, &err)) {
            fprintf(stderr, "%s: %s\n", argv[i], err.message);
            return 1;
        }
        bool ok = read_input(argv[1], input.data, input.size, &err);
        printf("%s: %s\n", orr_path_name(argv[i]), ok ? "accepted" : err.message);
        orr_bytes_free(&input);
    }
    return 0;
}
