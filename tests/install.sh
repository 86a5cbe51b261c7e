#!/usr/bin/env bash
# Install as users do, from the wheel and from a git URL, and run both main jobs elsewhere.
set -euo pipefail
checkout=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

"$UV" build --quiet --wheel --out-dir "$work/dist"
cd "$work"

"$UV" venv --quiet wheel
"$UV" pip install --quiet --python wheel dist/*.whl
wheel/bin/hermann solve --deals 20 --out h.csv
wheel/bin/solo simulate --deals 1e6 --summary s.csv | tail -n 12
test "$(wc -l < h.csv)" -eq 21
wheel/bin/hermann report h.csv --out h.html
wheel/bin/solo simulate --deals 1e4 --players book --rule bidding=overcall --json > book.json
ls wheel/lib/*/site-packages/solo_sim/players/master/{master.npz,master-first.book} > /dev/null
ls wheel/lib/*/site-packages/hermann_solver/players/networks.npz > /dev/null
wheel/bin/solo simulate --deals 100 --out s.parquet > /dev/null
ls wheel/lib/*/site-packages/{dealkit,hermann_solver,solo_sim}/py.typed > /dev/null
grep -q '^solo,all,all,win_rate,' s.csv

"$UV" venv --quiet git
"$UV" pip install --quiet --python git "git+file://$checkout"
git/bin/hermann show 1 | grep -x 'pile: KC'
git/bin/solo show 1 | grep '^KH JC QC'
