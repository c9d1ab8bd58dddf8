/* Builds the XML tree from expat's callbacks, and words expat's errors. */
#include "levels/xml.h"

#include <expat.h>
#include <limits.h>
#include <stdlib.h>

#include "base/buffer.h"
#include "base/memory.h"
#include "base/utf8.h"
#include "json/token.h"

enum { MAX_NESTING = 128 };

typedef struct open_element {
    xml_element *element, *last_child;
} open_element;

typedef struct tree_builder {
    level_reader *reader;
    XML_Parser parser;
    xml_element *root;
    open_element open[MAX_NESTING];
    size_t depth;
    buffer text; /* the characters since the last start tag */
} tree_builder;

/* expat passes its allocator no user data, so xml_parse leaves the budget here while it runs. */
static _Thread_local memory_budget *expat_budget;

/* expat's own memory counts against the budget, so each block starts with its size. */
typedef union block_header {
    size_t size;
    max_align_t alignment;
} block_header;

static void *counted_realloc(void *memory, size_t size)
{
    block_header *old = memory ? (block_header *)memory - 1 : NULL;
    size_t old_size = old ? old->size : 0;
    size += sizeof *old;
    if (!memory_reserve(expat_budget, size)) {
        return NULL;
    }
    block_header *block = realloc(old, size);
    memory_release(expat_budget, block ? old_size : size);
    if (!block) {
        return NULL;
    }
    block->size = size;
    return block + 1;
}

static void *counted_malloc(size_t size)
{
    return counted_realloc(NULL, size);
}

static void counted_free(void *memory)
{
    if (memory) {
        block_header *block = (block_header *)memory - 1;
        memory_release(expat_budget, block->size);
        free(block);
    }
}

static xml_element *create_element(level_reader *reader, const char *name, const char **attributes)
{
    size_t size = sizeof(xml_element) + strlen(name) + 2;
    for (const char **text = attributes; *text; text++) {
        size += strlen(*text) + 1;
    }
    xml_element *element = reader_allocate(reader, 1, size);
    if (!element) {
        return NULL;
    }
    *element = (xml_element){.text = ""};
    char *out = stpcpy(element->name, name) + 1;
    for (const char **text = attributes; *text; text++) {
        out = stpcpy(out, *text) + 1;
    }
    *out = '\0';
    return element;
}

static void start_element(void *state, const char *name, const char **attributes)
{
    tree_builder *builder = state;
    if (builder->depth == MAX_NESTING) {
        reader_fail(builder->reader, ERROR_TOO_LARGE,
                    "elements are nested deeper than the limit of %d", MAX_NESTING);
    }
    xml_element *element =
        builder->reader->failed ? NULL : create_element(builder->reader, name, attributes);
    if (!element) {
        XML_StopParser(builder->parser, XML_FALSE);
        return;
    }
    if (builder->depth == 0) {
        builder->root = element;
    } else {
        open_element *parent = &builder->open[builder->depth - 1];
        *(parent->last_child ? &parent->last_child->next : &parent->element->first_child) = element;
        parent->last_child = element;
    }
    builder->open[builder->depth++] = (open_element){.element = element};
    builder->text.length = 0;
}

static void end_element(void *state, const char *name)
{
    (void)name;
    tree_builder *builder = state;
    if (builder->reader->failed) {
        return;
    }
    xml_element *element = builder->open[--builder->depth].element;
    if (builder->text.state != BUFFER_OK) {
        reader_run_out_of_memory(builder->reader);
    } else if (!element->first_child && builder->text.length > 0) {
        element->text = reader_copy(builder->reader, builder->text.data, builder->text.length);
    }
}

static void add_text(void *state, const char *text, int length)
{
    tree_builder *builder = state;
    buffer_append(&builder->text, text, (size_t)length);
}

/* Entities and default attributes can make a small file huge, and no level editor writes them. */
static void check_doctype(void *state, const char *name, const char *system_id,
                          const char *public_id, int has_declarations)
{
    (void)name;
    (void)system_id;
    (void)public_id;
    tree_builder *builder = state;
    if (has_declarations) {
        reader_fail(
            builder->reader, ERROR_INVALID,
            "the DOCTYPE declares entities or attributes, which are not allowed; remove it");
        XML_StopParser(builder->parser, XML_FALSE);
    }
}

static void refuse_syntax(level_reader *reader, XML_Parser parser, level_text text,
                          size_t lines_skipped)
{
    if (XML_GetErrorCode(parser) == XML_ERROR_NO_MEMORY) {
        reader_run_out_of_memory(reader);
        return;
    }
    size_t offset = (size_t)XML_GetCurrentByteIndex(parser);
    bool code_page = offset < text.length &&
                     utf8_character_length(text.text + offset, text.text + text.length) == 0;
    size_t line = XML_GetCurrentLineNumber(parser) + lines_skipped;
    size_t column = XML_GetCurrentColumnNumber(parser) + 1;
    error_info cause;
    error_set(&cause, ERROR_SYNTAX, "bad XML at line %zu, column %zu: %s", line, column,
              code_page ? "this is not UTF-8; save the file as UTF-8"
                        : XML_ErrorString(XML_GetErrorCode(parser)));
    cause.line = line;
    cause.column = column;
    reader_fail_with(reader, &cause);
}

const xml_element *xml_parse(level_reader *reader, level_text text)
{
    if (text.length > INT_MAX / 2) {
        reader_fail(reader, ERROR_TOO_LARGE, "an XML file must be smaller than 1 GiB");
        return NULL;
    }
    /* XML allows no space before its declaration, but pasted files have it. */
    size_t lines_skipped = 0;
    for (; text.length > 0 && token_is_space(*text.text); text.text++, text.length--) {
        lines_skipped += *text.text == '\n';
    }
    /* The declared encoding is ignored, because editors that re-encode a file seldom update it. */
    static const XML_Memory_Handling_Suite memory = {counted_malloc, counted_realloc, counted_free};
    expat_budget = memory_budget_of(reader->context);
    tree_builder builder = {.reader = reader,
                            .text.budget = expat_budget,
                            .parser = XML_ParserCreate_MM("UTF-8", &memory, NULL)};
    if (!builder.parser) {
        reader_run_out_of_memory(reader);
        return NULL;
    }
    XML_SetUserData(builder.parser, &builder);
    XML_SetElementHandler(builder.parser, start_element, end_element);
    XML_SetCharacterDataHandler(builder.parser, add_text);
    XML_SetStartDoctypeDeclHandler(builder.parser, check_doctype);
    if (XML_Parse(builder.parser, text.text, (int)text.length, XML_TRUE) != XML_STATUS_OK) {
        refuse_syntax(reader, builder.parser, text, lines_skipped);
    }
    XML_ParserFree(builder.parser);
    buffer_free(&builder.text);
    return reader->failed ? NULL : builder.root;
}

static const char *after(const char *text)
{
    return text + strlen(text) + 1;
}

const char *xml_attribute(const xml_element *element, const char *name)
{
    for (const char *key = after(element->name); *key; key = after(after(key))) {
        if (strcmp(key, name) == 0) {
            return after(key);
        }
    }
    return NULL;
}
