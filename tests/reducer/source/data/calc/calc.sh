# A calculator in two languages, with a fault in area.awk. Usage: calc SHAPE A B
turns=2
while [ "$turns" != 0 ]; do
    turns=$(expr "$turns" - 1)
done
awk -v shape="$1" -v a="$2" -v b="$3" -f build/area.awk
