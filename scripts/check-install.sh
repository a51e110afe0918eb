#!/usr/bin/env bash
# Installs keyprobe into empty projects, from its tarball and from a git URL, and uses it there.
# Run it after `npm ci`. The git install takes the last commit, not the work tree.
set -euo pipefail

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
source "$ROOT/scripts/warehouses/installs.sh"

# The oldest supported Node and the current LTS.
(($#)) || set -- 20 26

WORK=$(mktemp -d)
trap 'rm -rf "$WORK"' EXIT

# check_install NODE_VERSION PACKAGE
check_install() (
  PATH=$INSTALLS/node-$1/bin:$PATH
  echo "Node $(node --version), npm $(npm --version): $2"
  cd "$(mktemp -d -p "$WORK")"
  cp "$ROOT"/scripts/check-install/* .
  echo '{ "private": true, "type": "module" }' >package.json
  printf '%s\n' order_id,line_no,amount 1,1,9.50 1,2,9.50 2,1,9.50 2,2,4.00 >order_lines.csv

  # As for a user with no compiler, the optional kerberos package fails to build.
  CXX=false npm install --no-audit --no-fund --loglevel error "$2"
  # The user's own lock file must be one that `npm ci` accepts.
  npm ci --dry-run --ignore-scripts --no-audit --loglevel error >/dev/null
  node_modules/.bin/keyprobe profile order_lines.csv --format json >report.json
  "$ROOT/node_modules/.bin/tsc" --strict --module nodenext --target es2023 \
    --types node --typeRoots "$ROOT/node_modules/@types" consumer.ts
  node consumer.js
  node patched-drivers.js "$ROOT/package-lock.json"
)

(cd "$ROOT" && npm pack --loglevel error --pack-destination "$WORK" >/dev/null)
for version; do
  install_from_conda "node-$version" "nodejs=$version"
  check_install "$version" "$WORK"/keyprobe-*.tgz
  check_install "$version" "git+file://$ROOT"
done
echo "Every install works."
