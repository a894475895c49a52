/* The C side of calls.py: `timing PACK CALL FILE` makes one call for each line of the file. */
#include <stdio.h>
#include <string.h>

#include "rulec.h"

static RulecStatus phrase(RulecPhraser *phraser, const char *call, const char *line, size_t length) {
    RulecPhrasing *phrasing;
    RulecText text;
    const RulecBreak *breaks;
    const RulecChunk *chunks;
    size_t count;
    RulecStatus status = rulec_phrase(phraser, line, length, &phrasing);
    if (status) return status;
    if (!strcmp(call, "ssml")) status = rulec_phrasing_ssml(phrasing, "w3c", NULL, &text);
    else if (!strcmp(call, "chunks")) status = rulec_phrasing_chunks(phrasing, 0, 250, &chunks, &count);
    else status = rulec_phrasing_breaks(phrasing, &breaks, &count);
    rulec_phrasing_free(phrasing);
    return status;
}

int main(int argc, char **argv) {
    RulecPack *pack;
    RulecPhraser *phraser;
    RulecStream *stream;
    FILE *file = argc == 4 ? fopen(argv[3], "r") : NULL;
    if (!file || rulec_pack_open(argv[1], &pack) || rulec_phraser_new(pack, &phraser)) return 1;
    if (rulec_stream_new(phraser, NULL, &stream)) return 1;
    char *line = NULL;
    size_t room = 0, count;
    const RulecChunk *chunks;
    while (getline(&line, &room, file) > 0) {
        size_t length = strcspn(line, "\n");
        if (strcmp(argv[2], "push") ? phrase(phraser, argv[2], line, length)
                                    : rulec_stream_push(stream, line, length, &chunks, &count)) return 1;
    }
    return 0;
}
