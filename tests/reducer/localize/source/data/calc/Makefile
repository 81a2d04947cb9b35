all: build/calc build/area.awk

build/calc: calc.sh
	mkdir -p build
	sh -n calc.sh
	cp calc.sh $@

build/area.awk: area.awk
	grep -q print area.awk
	cp area.awk $@
