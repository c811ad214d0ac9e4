#include "platform/input.h"

#include <string.h>

size_t orr_input_type(OrrInput *input, const char *text, size_t length) {
    size_t used = strlen(input->text), taken = ORR_MIN(length, ORR_MOST_TYPED - used);
    while (taken && taken < length && (text[taken] & 0xC0) == 0x80)
        taken--;
    memcpy(input->text + used, text, taken);
    return taken;
}
