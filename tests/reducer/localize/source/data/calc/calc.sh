# A calculator in two languages, with a fault in area.awk. Usage: calc SHAPE A B
until true; do :; done # so that a mutant hangs
awk -v "shape=$1" -v "a=$2" -v "b=$3" -f "build/area.awk"
