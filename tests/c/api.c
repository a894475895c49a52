/* The C interface on bad input, and the calls that the example leaves out. The argument is a built English pack. */
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "rulec.h"

#define TEXT(literal) literal, strlen(literal)
#define OK(call) assert((call) == RULEC_STATUS_OK)
#define FAILS(call, status, words) assert((call) == RULEC_STATUS_##status && strstr(rulec_last_error(), words))

static RulecPack *load(const char *path) {
    FILE *file = fopen(path, "rb");
    assert(file && !fseek(file, 0, SEEK_END));
    size_t length = (size_t)ftell(file);
    uint8_t *bytes = malloc(length);
    rewind(file);
    assert(fread(bytes, 1, length, file) == length && !fclose(file));

    RulecPack *pack;
    for (size_t cut = 0; cut < length; cut = 3 * cut + 1) {
        assert(rulec_pack_from_bytes(bytes, cut, &pack) == RULEC_STATUS_BAD_PACK && !pack);
        bytes[cut] ^= 0x55;
        assert(rulec_pack_from_bytes(bytes, length, &pack) == RULEC_STATUS_BAD_PACK && !pack);
        bytes[cut] ^= 0x55;
    }
    FAILS(rulec_pack_from_bytes(NULL, 1, &pack), NULL_POINTER, "bytes");
    FAILS(rulec_pack_open("missing.pack", &pack), BAD_PACK, "missing.pack");
    FAILS(rulec_pack_open(NULL, &pack), NULL_POINTER, "path");
    FAILS(rulec_pack_open(path, NULL), NULL_POINTER, "out");
    FAILS(rulec_pack_bundled("xx", &pack), BAD_PACK, "xx");
    OK(rulec_pack_from_bytes(bytes, length, &pack));
    free(bytes);
    return pack;
}

static void phrase(RulecPhraser *phraser) {
    RulecPhrasing *phrasing;
    const RulecBreak *breaks;
    const RulecChunk *chunks;
    RulecText text;
    size_t count;
    FAILS(rulec_phrase(NULL, TEXT("a"), &phrasing), NULL_POINTER, "phraser");
    FAILS(rulec_phrase(phraser, NULL, 1, &phrasing), NULL_POINTER, "text");
    FAILS(rulec_phrase(phraser, TEXT("a\xff"), &phrasing), INVALID_UTF8, "byte 1");
    FAILS(rulec_phrase_ssml(phraser, TEXT("<speak>\n<s>"), &phrasing), BAD_INPUT, "line 2, column 1");
    FAILS(rulec_phraser_set_options(phraser, 0, false), BAD_SETTING, "rate");
    FAILS(rulec_phrasing_breaks(NULL, &breaks, &count), NULL_POINTER, "phrasing");

    OK(rulec_phrase_markdown(phraser, TEXT("# Café\nSit."), &phrasing));
    OK(rulec_phrasing_breaks(phrasing, &breaks, &count));
    assert(count == 1 && breaks[0].at == strlen("Café") && breaks[0].level == 4 && !strcmp(breaks[0].label, "sentence"));
    OK(rulec_phrasing_last(phrasing, &breaks));
    OK(rulec_phrasing_text(phrasing, &text));
    assert(breaks->at == text.length - 1);
    OK(rulec_phrasing_punctuated(phrasing, &text));
    assert(!strcmp(text.data, "Café,\n\nSit."));
    OK(rulec_phrasing_marks(phrasing, true, &text));
    assert(!strcmp(text.data, "Café#4\n\nSit#4."));
    OK(rulec_phrasing_chunks(phrasing, 0, 0, &chunks, &count));
    assert(count == 2 && chunks[1].start == strlen("Café\n\n") && !strcmp(chunks[1].text.data, "Sit."));
    FAILS(rulec_phrasing_chunks(phrasing, 9, 3, &chunks, &count), BAD_SETTING, "at least 9");
    FAILS(rulec_phrasing_ssml(phrasing, "nobody", NULL, &text), BAD_SETTING, "polly");
    rulec_phrasing_free(phrasing);

    RulecToken tokens[] = {{.form = "Go", .dep = "root", .glued = true}, {.form = "!", .dep = "punct", .head = 1}};
    OK(rulec_phrase_tokens(phraser, tokens, 2, &phrasing));
    OK(rulec_phrasing_text(phrasing, &text));
    assert(!strcmp(text.data, "Go!"));
    rulec_phrasing_free(phrasing);
    tokens[0].head = 2;
    FAILS(rulec_phrase_tokens(phraser, tokens, 2, &phrasing), BAD_INPUT, "cycle");
}

static void stream(RulecPhraser *phraser) {
    RulecStream *stream;
    const RulecChunk *chunks;
    size_t count;
    OK(rulec_stream_new(phraser, &(RulecStreamOptions){.lookahead = 1}, &stream));
    OK(rulec_stream_push(stream, TEXT("Caf\xc3"), &chunks, &count));
    OK(rulec_stream_push(stream, TEXT("\xa9. Go"), &chunks, &count));
    assert(count == 1 && !strcmp(chunks[0].text.data, "Café. "));
    FAILS(rulec_stream_push(stream, TEXT("x\xff"), &chunks, &count), INVALID_UTF8, "UTF-8");
    FAILS(rulec_stream_push(stream, TEXT("x"), NULL, &count), NULL_POINTER, "chunks");
    OK(rulec_stream_push(stream, TEXT("\xc3"), &chunks, &count));
    FAILS(rulec_stream_finish(stream, &chunks, &count), INVALID_UTF8, "middle");
    OK(rulec_stream_finish(stream, &chunks, &count));
    assert(count == 1 && !strcmp(chunks[0].text.data, "Go") && chunks[0].start == strlen("Café. "));
    rulec_stream_free(stream);
}

int main(int argc, char **argv) {
    assert(argc == 2 && !*rulec_last_error() && *rulec_version());
    RulecPack *pack = load(argv[1]);
    RulecPhraser *phraser;
    OK(rulec_phraser_new(pack, &phraser));
    rulec_pack_free(pack);
    phrase(phraser);
    stream(phraser);
    rulec_phraser_free(phraser);
    rulec_pack_free(NULL);
    return 0;
}
