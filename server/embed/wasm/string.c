/*
 * Stands in for the parts of <string.h> that are slow or large in WebAssembly. Only this file may
 * use the bulk memory instructions: V8 runs each as a call out of the module, which costs more than
 * copying a struct does.
 */
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <wasm_simd128.h>

enum { VECTOR = sizeof(v128_t), LONGEST_LOOP = 512 };

typedef __attribute__((aligned(1), may_alias)) uint32_t any_word;

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's names are reserved */

/* Each loop ends with a store that may overlap the one before. */
void *memcpy(void *restrict target, const void *restrict source, size_t size)
{
    char *to = target;
    const char *from = source;
    if (size > LONGEST_LOOP) {
        __builtin_memcpy(to, from, size);
    } else if (size >= VECTOR) {
        size_t last = size - VECTOR;
        for (size_t at = 0; at < last; at += VECTOR) {
            wasm_v128_store(to + at, wasm_v128_load(from + at));
        }
        wasm_v128_store(to + last, wasm_v128_load(from + last));
    } else if (size >= sizeof(any_word)) {
        size_t last = size - sizeof(any_word);
        for (size_t at = 0; at < last; at += sizeof(any_word)) {
            *(any_word *)(to + at) = *(const any_word *)(from + at);
        }
        *(any_word *)(to + last) = *(const any_word *)(from + last);
    } else {
        for (size_t at = 0; at < size; at++) {
            to[at] = from[at];
        }
    }
    return target;
}

void *memset(void *target, int byte, size_t size)
{
    char *to = target;
    if (size < VECTOR || size > LONGEST_LOOP) {
        return __builtin_memset(to, byte, size);
    }
    v128_t bytes = wasm_i8x16_splat((int8_t)byte);
    size_t last = size - VECTOR;
    for (size_t at = 0; at < last; at += VECTOR) {
        wasm_v128_store(to + at, bytes);
    }
    wasm_v128_store(to + last, bytes);
    return target;
}

void *memmove(void *target, const void *source, size_t size)
{
    return __builtin_memmove(target, source, size);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

/* The engine looks only for short needles, so the simplest search is fast enough. */
void *memmem(const void *haystack, size_t size, const void *needle, size_t needle_size)
{
    for (size_t at = 0; needle_size <= size - at; at++) {
        if (memcmp((const char *)haystack + at, needle, needle_size) == 0) {
            return (char *)haystack + at;
        }
    }
    return NULL;
}

char *strstr(const char *haystack, const char *needle)
{
    return memmem(haystack, strlen(haystack), needle, strlen(needle));
}

/* This keeps the C library's messages out. Only printf's %m refers to it, and nothing uses that. */
char *strerror(int number)
{
    (void)number;
    return "";
}
