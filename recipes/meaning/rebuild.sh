#!/usr/bin/env bash
# Trains instant, fast and accurate in the folder $1, and puts them in the package.
set -euo pipefail
work=$(mkdir -p "$1" && cd "$1" && pwd)
cd "$(dirname "$0")"
# Runs the rest of the line, unless an earlier run made the folder that it writes.
once() { [ -e "$work/$1" ] || python "${@:2}"; }

# The first teacher, and the start of accurate, is the adapter that was trained on rated pairs alone.
mkdir -p "$work/rated"
git -C ../.. archive 5089230:src/samesay/meaning/shipped/accurate | tar -x -C "$work/rated"
python rarity.py

once accurate-1 train.py accurate-1 "$work"
once accurate-2 train.py accurate-2 "$work"
once accurate-3 train.py accurate-3 "$work"
once accurate-3-averaged averaging.py "$work/accurate-3" "$work/rated" 0.75
python teachers.py rated general "$work"
python teachers.py accurate-2 everyday "$work"
python teachers.py granite everyday "$work"
python teachers.py accurate-3-averaged broad "$work"
python teachers.py granite broad "$work"
once accurate-4 train.py accurate-4 "$work"
once accurate-5 train.py accurate-5 "$work"

once fast-start starting.py fast "$work"
once fast-1 train.py fast-1 "$work"
once fast-2 train.py fast-2 "$work"
once fast-2-averaged averaging.py "$work/fast-2" "$work/fast-start" 0.65
for stage in fast-{3..6}; do once "$stage" train.py "$stage" "$work"; done

for kind in translated english clusters clusters-dev; do python silver.py "$kind" "$work"; done
python teachers.py rated prose "$work"
python teachers.py accurate-3-averaged clusters "$work"
python teachers.py granite clusters "$work"
once instant-start starting.py instant "$work"
for stage in accurate-{6,7} fast-{7,8} instant-{1..3}; do once "$stage" train.py "$stage" "$work"; done

once accurate-7-averaged averaging.py "$work/accurate-7" "$work/rated" 0.8

python finish.py instant "$work/instant-3"
python finish.py fast "$work/fast-8"
python finish.py accurate "$work/accurate-7-averaged"
