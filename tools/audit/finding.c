#include "tools/audit/finding.h"

#include "tools/answer/json.h"

#include <stdarg.h>
#include <string.h>

void finding_say(finding_writer *out, const char *format, ...) {
    size_t used = strlen(out->detail);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(out->detail + used, sizeof out->detail - used, format, arguments);
    va_end(arguments);
}

void finding_cover(finding_writer *out, const char *material) {
    if (!out->covered)
        out->covered = json_array();
    out->failed |= json_array_append_new(out->covered, json_string(material)) != 0;
}

static void say_coverage(finding_writer *out, const json_t *covered) {
    if (field_number(out->report, "men") && !out->covered) {
        finding_say(out, " This covers %s.", phrase_scope(out->report).text);
        return;
    }
    finding_say(out, field_number(out->report, "men") ? " This finding is about" : " This covers");
    const json_t *name = NULL;
    EACH_ITEM (name, covered)
        finding_say(out, "%s%s", name_number ? list_joint(name_number, covered) : " ",
                    json_string_value(name));
    if (field_number(out->report, "men"))
        finding_say(out, "; the audit covers %s.", phrase_scope(out->report).text);
    else
        finding_say(out, " only.");
}

void finding_conclude(finding_writer *out, const char *topic, bool changes_results,
                      phrase headline) {
    json_t *covered = out->covered ? out->covered : json_deep_copy(field(out->report, "endings"));
    say_coverage(out, covered);
    json_t *finding = json_pack(
        "{ss sb so ss so}", "topic", topic, "changes_results", changes_results, "headline",
        text_json(phrase_capital(headline).text), "detail", out->detail, "endings", covered);
    out->failed |= json_array_append_new(out->list, finding) != 0;
    out->covered = NULL;
    out->detail[0] = '\0';
}
