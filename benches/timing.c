/* The C side of bindings.py: `timing PACK SENTENCES` phrases the lines of a file, one a call. */
#include <stdio.h>
#include <string.h>

#include "rulec.h"

int main(int argc, char **argv) {
    RulecPack *pack;
    RulecPhraser *phraser;
    FILE *sentences = argc == 3 ? fopen(argv[2], "r") : NULL;
    if (!sentences || rulec_pack_open(argv[1], &pack) || rulec_phraser_new(pack, &phraser)) return 1;
    static char line[1 << 16];
    while (fgets(line, sizeof line, sentences)) {
        RulecPhrasing *phrasing;
        const RulecBreak *breaks;
        size_t count;
        if (rulec_phrase(phraser, line, strcspn(line, "\n"), &phrasing)) return 1;
        if (rulec_phrasing_breaks(phrasing, &breaks, &count)) return 1;
        rulec_phrasing_free(phrasing);
    }
    return 0;
}
