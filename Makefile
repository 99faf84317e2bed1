PORT ?= 7350
BOTS ?= 36
DATA ?=
WORLDS ?= 1
PLUGIN ?=

.DEFAULT_GOAL := run
.PHONY: run build test bench lint generate pin clean

# Each tool is built and then run, because "go run" would not pass SIGTERM on to it.
tool = @go -C tools build -o ../build/tools/$(1) ./cmd/$(1) && exec build/tools/$(1)

run: ## Start a local server with bots in it.
	@echo "Building the runner ..."
	$(call tool,run) -port $(PORT) -bots $(BOTS) -data "$(DATA)" -worlds $(WORLDS) -plugin "$(PLUGIN)"

build: ## Build build/nakama and build/modules/plaza.so.
	$(call tool,build)

test: build ## Run every test, those against the real server included.
	go test -race ./...
	for example in examples/*/; do go -C $$example test ./... || exit 1; done
	go -C tools test -count=1 -parallel 8 ./...

bench: ## Measure 1,000 walking bots on the real server.
	$(call tool,bench) $(BENCH_FLAGS)

lint: ## Check formatting, go vet, golangci-lint, and that generated code and go.mod files are current.
	@unformatted=$$(gofmt -l .); test -z "$$unformatted" || { echo "Run gofmt on: $$unformatted"; exit 1; }
	for module in . tools examples/*/; do (cd $$module && go vet ./... && golangci-lint run && go mod tidy -diff) || exit 1; done
	go -C tools run ./cmd/generate -check
	go -C tools run ./cmd/vectors -check

generate: ## Compile the .proto files, and write the test vectors.
	go -C tools run ./cmd/generate
	go -C tools run ./cmd/vectors

pin: ## Move every pin to another Nakama, as in "make pin NAKAMA=3.41.0".
	$(call tool,pin) "$(NAKAMA)"

clean: ## Delete what was built. The local database in .plaza stays.
	rm -rf build

# Each kit adds its own checks to lint and test.
-include clients/*.mk
