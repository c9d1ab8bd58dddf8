/* jansson as the oracle for the request reader: it parses each text whole, in one call. */
#ifndef TESTS_SUPPORT_ORACLE_H
#define TESTS_SUPPORT_ORACLE_H

#include "json/reader.h"

/* What reader_read must give under test_limits, but that only the last of a repeated key is kept.
 */
const value *oracle_read(sl_context *context, source_text source, error_info *failure);

/* While this is set, the product's calls to its reader on this thread come to the oracle. */
void oracle_replace_reader(bool replaced);

#endif
