/* Forges files of parts. */
#ifndef SIT_TESTS_SUPPORT_RESEAL_H
#define SIT_TESTS_SUPPORT_RESEAL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Makes every checksum right, as far as the bytes can be followed, and writes them to `path`. False
 * if that cannot be written. */
bool test_write_resealed(const char *path, uint8_t *bytes, size_t size);

#endif
