#!/usr/bin/env bash
# On news text, the Korean pack's mix of labels stays near Table 10 of Kim et al. 2021.
set -euo pipefail
if [ -z "${SHARED:-}" ]; then
  echo "korean-mix: skipped, since the news text is not here"
  exit 0
fi

# The paper's sentences average 24 eojeols, and it counts the end of each as ///L.
gzip -dc "$SHARED"/data/ko/text/{klue,park}-news.txt.gz | awk 'NF >= 15' |
  "$RULEC" phrase --lang ko --to marks |
  awk '
    function near(mark, paper, slack,    share) {
      share = 100 * count[mark] / total
      printf "%-5s %5.1f%%   Table 10: %4.1f%%, within %g\n", mark, share, paper, slack
      if (share < paper - slack || share > paper + slack) failed = 1
    }
    {
      for (i = 1; i <= NF; i++) {
        mark = $i == "|||" ? "///L" : $i
        if (mark ~ /^(#|\/\/\/?[HML])$/) { count[mark]++; total++ }
      }
      count["///L"]++; total++
    }
    END {
      if (total < 10000) { print "korean-mix: only " total " junctures"; exit 1 }
      near("///H", 10.2, 5); near("///L", 11.8, 5); near("//H", 23.2, 5)
      near("//M", 0.1, 1); near("//L", 0.3, 1); near("#", 54.5, 5)
      exit failed
    }'
