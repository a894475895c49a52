#!/usr/bin/env bash
# The language server with a real client, the TypeScript, the VS Code package, and both pages in a browser.
set -euo pipefail

.ci/apt chromium espeak-ng
.ci/pip 'pytest-lsp>=1,<2'
pytest --quiet -p no:cacheprovider editors/tests

cd editors
npm ci --ignore-scripts --loglevel=error
npm run --silent lint
committed=$(sha256sum ../src/studio/page/*.js)
npm run --silent package
sha256sum --check --quiet <<<"$committed" || {
  echo "the scripts in src/studio/page are older than their source: commit what 'npm run build' has just made"
  exit 1
}
python3 -m zipfile --list rulec.vsix | grep -E 'extension\.js|tmLanguage'
npm test
