#include "api/reference/reference.h"
#include "cli/commands.h"
#include "features/features.h"

int orr_command_api(const OrrOptions *options) {
    static void (*const writers[ORR_FORMAT_COUNT])(const OrrRegistry *, OrrText *) = {
        [ORR_FORMAT_MARKDOWN] = orr_write_markdown,
        [ORR_FORMAT_LUA] = orr_write_stubs,
        [ORR_FORMAT_JSON] = orr_write_json,
        [ORR_FORMAT_CHEAT_SHEET] = orr_write_cheat_sheet,
        [ORR_FORMAT_SCHEMA] = orr_write_schema,
    };
    OrrRegistry registry = {0};
    OrrText text = {0};
    orr_declare_all(&registry);
    writers[options->format](&registry, &text);
    orr_log_bytes(&(OrrLog){0}, ORR_LOG_PRINT, text.data, text.length - 1); /* It ends the line. */
    orr_text_free(&text);
    orr_registry_free(&registry);
    return 0;
}
