#include "tools/cli/generate_hint.h"

#include "tables/file/survey.h"
#include "tools/cli/report.h"

#include <stdlib.h>
#include <string.h>

char *cli_generate_what_command(const cli_arguments *arguments, const char *what) {
    char *command = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&command, &length);
    if (!stream)
        return NULL;
    fputs("sitb generate", stream);
    if (strcmp(arguments->rules_argument, "classic") != 0) {
        fputs(" --rules ", stream);
        cli_write_quoted(stream, arguments->rules_argument);
    }
    if (arguments->dir_given) {
        fputs(" --dir ", stream);
        cli_write_quoted(stream, arguments->path_list);
    }
    fprintf(stream, " %s", what);
    if (fclose(stream) == 0)
        return command;
    free(command);
    return NULL;
}

char *cli_generate_command(const cli_arguments *arguments, sit_material material) {
    char name[SIT_MATERIAL_NAME_BYTES];
    return cli_generate_what_command(arguments,
                                     sit_material_name(sit_material_canonical(material), name));
}

char *cli_generate_men_command(const cli_arguments *arguments, int men) {
    char endings[32];
    snprintf(endings, sizeof endings, "--men %d", men);
    return cli_generate_what_command(arguments, endings);
}

int cli_report_no_tables(const cli_arguments *arguments, const char *path_list) {
    char hint[SIT_HINT_BYTES];
    char *command = cli_generate_men_command(arguments, 4);
    cli_fail(CLI_MISSING, "%s has no tables for the rules %s%s; make some with: %s", path_list,
             arguments->rules.name, sit_survey_hint(path_list, &arguments->rules, hint),
             command ? command : "sitb generate --men 4");
    free(command);
    return CLI_MISSING;
}
