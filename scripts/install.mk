# make install, uninstall and deb. The program finds its data from its own path, so a prefix can move.

PREFIX ?= /usr/local
INSTALL_ROOT = $(call expand_tilde,$(DESTDIR))$(call expand_tilde,$(PREFIX))
MAN_PAGE := share/man/man1/lanesmith.1
COMPLETION := share/bash-completion/completions/lanesmith
DATA_FILES = $(sort $(shell find corpus crashes -type f))
DEB_FOLDER ?= $(BUILD)
override DEB_FOLDER := $(call expand_tilde,$(DEB_FOLDER))

.PHONY: install uninstall deb

# An earlier release's data and manual go first, or its withdrawn entries and pages would stay.
# The page of known bugs links to ../crashes.
install: $(BUILD)/lanesmith
	@echo "install $(INSTALL_ROOT)"
	@rm -rf "$(INSTALL_ROOT)/share/lanesmith/corpus" "$(INSTALL_ROOT)/share/lanesmith/crashes" \
	  "$(INSTALL_ROOT)/share/lanesmith/scripts" "$(INSTALL_ROOT)/share/doc/lanesmith"
	@install -D $< "$(INSTALL_ROOT)/bin/lanesmith"
	@$(if $(BUNDLED),install -D -t "$(INSTALL_ROOT)/lib/lanesmith" $(BUNDLED))
	@for folder in $(sort $(dir $(DATA_FILES))); do \
	  find $$folder -maxdepth 1 -type f -exec \
	    install -D -m 644 -t "$(INSTALL_ROOT)/share/lanesmith/$$folder" {} + || exit; done
	@install -D -t "$(INSTALL_ROOT)/share/lanesmith/scripts" scripts/setup scripts/hardware-check \
	  scripts/campaign.sbatch
	@install -D -m 644 -t "$(INSTALL_ROOT)/share/lanesmith/scripts/installers" scripts/installers/*.*
	@install -m 644 environment.yml "$(INSTALL_ROOT)/share/lanesmith"
	@install -D -m 644 -t "$(INSTALL_ROOT)/share/doc/lanesmith" LICENSE README.md CHANGELOG.md \
	  tests/reducer/data/buried.cu
	@install -D -m 644 -t "$(INSTALL_ROOT)/share/doc/lanesmith/docs" docs/*
	@ln -s ../../lanesmith/crashes "$(INSTALL_ROOT)/share/doc/lanesmith/crashes"
	@install -D -m 644 /dev/null "$(INSTALL_ROOT)/$(MAN_PAGE)"
	@install -D -m 644 /dev/null "$(INSTALL_ROOT)/$(COMPLETION)"
	@$< help --man >"$(INSTALL_ROOT)/$(MAN_PAGE)"
	@$< help --bash >"$(INSTALL_ROOT)/$(COMPLETION)"

# Under ~/.local, share/lanesmith also holds the tools that scripts/setup installed. They stay.
uninstall:
	cd "$(INSTALL_ROOT)" && rm -rf bin/lanesmith $(MAN_PAGE) $(COMPLETION) share/doc/lanesmith \
	  share/lanesmith/corpus share/lanesmith/crashes share/lanesmith/scripts \
	  share/lanesmith/environment.yml lib/lanesmith
	@rmdir "$(INSTALL_ROOT)/share/lanesmith" 2>/dev/null || true

deb: $(BUILD)/lanesmith
	@rm -rf "$(DEB_FOLDER)/deb"
	@$(MAKE) --no-print-directory -o $< install DESTDIR="$(DEB_FOLDER)/deb" PREFIX=/usr
	@scripts/pack-deb "$(DEB_FOLDER)/deb" "$(DEB_FOLDER)"
