/* Usage: consumer DIR FEN. Prints the result. It is both C99 and C++. */
#include <sitb.h>

#include <stdio.h>
#include <string.h>

int main(int argc, char **argv) {
    if (argc != 3)
        return 2;
    sitb_options options;
    memset(&options, 0, sizeof options);
    options.path = argv[1];
    sitb_set *set = NULL;
    sitb_position position;
    sitb_result result = SITB_UNKNOWN;
    sitb_error error;
    bool failed = sitb_open(&options, &set, &error) ||
                  sitb_parse_fen(set, argv[2], &position, &error) ||
                  sitb_probe_result(set, &position, &result, &error);
    puts(failed ? error.message : sitb_result_name(result));
    sitb_close(set);
    return failed;
}
