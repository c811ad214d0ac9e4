/* Prints the program's commands and options, a line each with tabs between fields, for generate.py.
 * It takes in the parser's source, so that the tables can stay private to that. */
#include "cli/options.c" /* NOLINT(bugprone-suspicious-include) */

static void print_option(const struct Option *option) {
    printf("option\t%s\t%s\t%s\t", option->name, option->value, option->doc);
    for (size_t i = 0; i < ORR_COUNT(commands); i++)
        if (option->commands >> i & 1)
            printf("%s ", commands[i].name);
    putchar('\t');
    for (size_t i = 0; option->kind == FORMAT && i < ORR_COUNT(formats); i++)
        printf("%s ", formats[i]);
    for (size_t i = 0; option->kind == TARGET && i < ORR_COUNT(targets); i++)
        printf("%s ", targets[i]);
    putchar('\n');
}

int main(void) {
    printf("version\t%s\n", ORR_VERSION);
    for (size_t i = 0; i < ORR_COUNT(commands); i++)
        printf("command\t%s\t%s\t%s\n", commands[i].name, commands[i].operand, commands[i].doc);
    for (size_t i = 0; i < ORR_COUNT(all_options); i++)
        print_option(&all_options[i]);
    return fflush(stdout) != 0;
}
