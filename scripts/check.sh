#!/usr/bin/env bash
# Everything but the tests.
set -euo pipefail
biome check
oxlint --type-aware --deny-warnings
tsc
node scripts/import-direction.ts
node scripts/reference.ts --check
wrangler deploy --dry-run --containers-rollout=none --outdir .wrangler/dry-run
# A dry run lets a Worker of any size pass.
[ "$(gzip -c .wrangler/dry-run/index.js | wc -c)" -le 10000000 ] || { echo "The Worker is over 10 MB, compressed."; exit 1; }
