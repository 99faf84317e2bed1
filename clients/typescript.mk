.PHONY: lint-typescript test-typescript build-typescript-tests
lint: lint-typescript
test: test-typescript

# Runs an npm script in each of some folders of clients/, after installing its packages if the lock file is newer.
# Install scripts stay off: one of the Nakama SDK's dependencies would report the install.
npm_run = @for dir in $(2); do (cd clients/$$dir && "$(CURDIR)/.ci/with" node -- sh -c \
	'{ test node_modules/.package-lock.json -nt package-lock.json || npm ci --ignore-scripts --no-audit --no-fund; } && npm run $(1)') || exit 1; done

lint-typescript: ## Run ESLint and the type checker on the TypeScript kit and the demo.
	$(call npm_run,lint,typescript demo)

test-typescript: ## Run the TypeScript kit's tests that need no server.
	$(call npm_run,test,typescript)

build-typescript-tests:
	$(call npm_run,build:tests,typescript)
