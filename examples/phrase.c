/* Phrases a text from C: as a whole, and then as a stream.
 *
 *     cargo rustc --release --lib --no-default-features --features capi,bundled --crate-type cdylib
 *     cc examples/phrase.c -Iinclude -Ltarget/release -lrulec -o phrase
 *     LD_LIBRARY_PATH=target/release ./phrase en "If it rains, we stay home."
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "rulec.h"

static void check(RulecStatus status) {
    if (status != RULEC_STATUS_OK) {
        fprintf(stderr, "error: %s\n", rulec_last_error());
        exit(1);
    }
}

static void speak(const RulecChunk *chunks, size_t count) {
    for (size_t i = 0; i < count; i++) {
        printf("say \"%s\", then wait %u ms\n", chunks[i].punctuated.data, (unsigned)chunks[i].ms);
    }
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fprintf(stderr, "usage: %s LANGUAGE-OR-PACK TEXT\n", argv[0]);
        return 2;
    }
    const char *text = argv[2];
    size_t length = strlen(text), count;

    RulecPack *pack;
    RulecPhraser *phraser;
    check(strchr(argv[1], '.') ? rulec_pack_open(argv[1], &pack) : rulec_pack_bundled(argv[1], &pack));
    check(rulec_phraser_new(pack, &phraser));

    RulecPhrasing *phrasing;
    const RulecBreak *breaks;
    RulecText ssml;
    check(rulec_phrase(phraser, text, length, &phrasing));
    check(rulec_phrasing_breaks(phrasing, &breaks, &count));
    for (size_t i = 0; i < count; i++) {
        printf("%s break after \"%.*s\"\n", breaks[i].label, (int)breaks[i].at, text);
    }
    check(rulec_phrasing_ssml(phrasing, "espeak", NULL, &ssml));
    puts(ssml.data);
    rulec_phrasing_free(phrasing);

    /* Three bytes at a time, as a language model might give them. */
    RulecStream *stream;
    const RulecChunk *chunks;
    check(rulec_stream_new(phraser, NULL, &stream));
    for (size_t at = 0; at < length; at += 3) {
        check(rulec_stream_push(stream, text + at, length - at < 3 ? length - at : 3, &chunks, &count));
        speak(chunks, count);
    }
    check(rulec_stream_finish(stream, &chunks, &count));
    speak(chunks, count);

    rulec_stream_free(stream);
    rulec_phraser_free(phraser);
    rulec_pack_free(pack);
    return 0;
}
