#!/bin/sh
# llc behind one more pass, which has a fault.
[ "$1" = --version ] && exec llc --version
awk -f "$(dirname "$0")/shifts.awk" | llc "$@"
