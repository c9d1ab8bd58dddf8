/* Compares names loosely, and suggests the known name that a misspelt one is closest to. */
#include "base/spelling.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_WORD = 32 };

typedef struct word {
    char letters[LONGEST_WORD];
    size_t length;
} word;

static char lower_case(char letter)
{
    return letter >= 'A' && letter <= 'Z' ? (char)(letter - 'A' + 'a') : letter;
}

bool spelling_matches(const char *text, size_t length, const char *name)
{
    for (size_t i = 0; i < length; i++) {
        if (text[i] == '_') {
            continue;
        }
        if (*name == '_') {
            name++;
        }
        if (*name == '\0' || lower_case(text[i]) != *name) {
            return false;
        }
        name++;
    }
    return *name == '\0';
}

static word word_of(const char *text, size_t length)
{
    word folded = {0};
    for (size_t i = 0; i < length && folded.length < LONGEST_WORD; i++) {
        if (text[i] != '_') {
            folded.letters[folded.length++] = lower_case(text[i]);
        }
    }
    return folded;
}

static size_t lesser(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* The fewest letters added, dropped, changed or swapped (optimal string alignment). */
static size_t edits_between(const word *a, const word *b)
{
    size_t edits[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (size_t i = 0; i <= a->length; i++) {
        for (size_t j = 0; j <= b->length; j++) {
            if (i == 0 || j == 0) {
                edits[i][j] = i + j;
                continue;
            }
            size_t changed = edits[i - 1][j - 1] + (a->letters[i - 1] != b->letters[j - 1]);
            edits[i][j] = lesser(changed, lesser(edits[i - 1][j], edits[i][j - 1]) + 1);
            if (i > 1 && j > 1 && a->letters[i - 1] == b->letters[j - 2] &&
                a->letters[i - 2] == b->letters[j - 1]) {
                edits[i][j] = lesser(edits[i][j], edits[i - 2][j - 2] + 1);
            }
        }
    }
    return edits[a->length][b->length];
}

/* Unrelated words are often only a few edits apart, so more than one edit needs more evidence: the
 * same first letter, and at most two edits for every five letters. */
static bool is_typo(const word *sent, const word *known, size_t edits)
{
    if (edits <= 1) {
        return known->length > edits;
    }
    size_t longest = sent->length > known->length ? sent->length : known->length;
    return sent->letters[0] == known->letters[0] && 5 * edits <= 2 * longest;
}

/* Returns the count of edits, or SIZE_MAX if one word cannot be a typo of the other. */
static size_t slip_between(const word *sent, const word *known)
{
    enum { SHORTEST_ABBREVIATION = 3, EDITS_OF_ABBREVIATION = 2 };
    size_t edits = edits_between(sent, known);
    size_t common = lesser(sent->length, known->length);
    if (common >= SHORTEST_ABBREVIATION && memcmp(sent->letters, known->letters, common) == 0) {
        return lesser(edits, EDITS_OF_ABBREVIATION);
    }
    return is_typo(sent, known, edits) ? edits : SIZE_MAX;
}

const char *spelling_advise(const char *text, size_t length, const char *const *names, size_t count,
                            char advice[SPELLING_ADVICE_SIZE])
{
    word sent = word_of(text, length);
    size_t least = SIZE_MAX;
    for (size_t i = 0; i < count; i++) {
        word known = word_of(names[i], strlen(names[i]));
        size_t slip = slip_between(&sent, &known);
        if (slip < least) {
            least = slip;
            (void)snprintf(advice, SPELLING_ADVICE_SIZE, "did you mean \"%s\"?", names[i]);
        }
    }
    size_t used = 0;
    for (size_t i = 0; least == SIZE_MAX && i < count && used < SPELLING_ADVICE_SIZE; i++) {
        const char *before = i + 1 < count ? ", " : " or ";
        used += (size_t)snprintf(advice + used, SPELLING_ADVICE_SIZE - used, "%s%s%s",
                                 i == 0 ? "expected " : before, names[i], i + 1 < count ? "" : ".");
    }
    return advice;
}
