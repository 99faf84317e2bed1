version: "2"
linters:
  default: standard
  enable: [bodyclose, errorlint, misspell, revive, unconvert, unparam]
  settings:
    misspell:
      mode: restricted
  exclusions:
    presets: [std-error-handling]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
