/* The functions that JavaScript gives the module. See wasm.ts in the Node client. */
#ifndef EMBED_WASM_IMPORTS_H
#define EMBED_WASM_IMPORTS_H

#define JAVASCRIPT(name) __attribute__((import_module("host"), import_name(name)))

/* performance.now() */
JAVASCRIPT("now") double javascript_milliseconds(void);

/* Number(text) */
JAVASCRIPT("number") double javascript_number(const char *begin, const char *end);

/*
 * Writes value.toExponential(), such as "-1.5e-7", and a NUL: at most 25 bytes. Returns the
 * exponent.
 */
JAVASCRIPT("exponential") int javascript_exponential(double value, char *text);

#endif
