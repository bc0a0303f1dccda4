#!/usr/bin/env bash
# Installs the committed package from a tarball and from a git URL, each into an empty folder, and uses it there.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

git clone --quiet "$root" "$scratch/source"
(cd "$scratch/source" && npm ci --silent --engine-strict && npm run --silent build:tests && npm pack --silent --pack-destination "$scratch" >/dev/null)
tarball=$(echo "$scratch"/soft-committee-*.tgz)
if tar tzf "$tarball" | grep -E '\.test\.|testing\.|notebooks/|bench/'; then
  echo "The package holds tests or tooling." >&2
  exit 1
fi

for origin in "$tarball" "git+file://$scratch/source"; do
  cd "$(mktemp -d "$scratch/project-XXXX")"
  echo '{ "type": "module", "private": true }' >package.json
  npm install --silent --engine-strict "$origin" typescript@5.9
  npx committee compare node_modules/soft-committee/examples/main-job.yaml --threads 2 --plot job.png | grep R_pl
  head -c 4 job.png | grep -q PNG
  # Enough work that worker threads must start.
  npx committee simulate -K 4 --eta 0.5 -N 10000 --time 1000 --runs 4 --threads 2 >/dev/null

  cat >use.ts <<'TS'
import { dynamics, equilibrium, plateau, replica } from "soft-committee";
import { check, compare, simulate } from "soft-committee/verification";

const experiment = { K: 2, eta: 1, time: 5, N: 100 };
const numbers: number[] = [
  plateau({ K: 5 }).escapeRate,
  dynamics(experiment).points[0].R[0][0],
  equilibrium({ K: 5, alpha: 50 }).states[0].epsilon,
  replica({ beta: 1, alpha: 80 }).states[0].Delta,
  (await simulate(experiment)).points[0].epsilonStd,
  (await compare(experiment)).notes.length,
];
if (!numbers.every(Number.isFinite) || !(await check("Q_pl = 1/(2K-1)", { topic: "online" })).passed) throw new Error("wrong result");
// @ts-expect-error The types know the keys.
export const misspelled = () => plateau({ K: 5, nosie: 0.1 });
TS
  npx tsc --strict --module nodenext --target es2022 use.ts
  node use.js
  echo "Works from $origin"
done
