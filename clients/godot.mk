# GODOT names a Godot 4 engine. Only an editor's binary has GDScript's warnings and script errors, so if GODOT is
# another kind, GODOT_EDITOR names one.
GODOT ?= godot
GODOT_EDITOR ?= $(GODOT)

.PHONY: lint-godot test-godot
lint: lint-godot
test: test-godot

# Runs the check $(1) on the engine that the variable $(2) names.
godot_check = @if command -v "$($(2))" >/dev/null; then GODOT="$($(2))" clients/godot/tests/run $(1); \
	else echo "Skipped $@: $(2) names no Godot 4 engine."; test -z "$$CI"; fi

lint-godot: ## Load every script of the Godot kit with warnings as errors.
	$(call godot_check,lint,GODOT_EDITOR)

test-godot: ## Run the Godot kit on the vectors and on a scripted server.
	$(call godot_check,scripted,GODOT)
ifneq ($(GODOT_EDITOR),$(GODOT))
	$(call godot_check,scripted,GODOT_EDITOR)
endif
