version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocognit
    - gocritic
    - misspell
    - modernize
    - nilerr
    - nilnil
    - nolintlint
    - revive
    - rowserrcheck
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    gocognit:
      min-complexity: 35
    misspell:
      ignore-rules: [cancelled]
    nolintlint:
      require-explanation: true
      require-specific: true
    # Imports point one way: surfaces, then operations, then the store.
    depguard:
      rules:
        generic code knows no product:
          files:
            - "**/internal/{access,account,catalog,codegen,fault,gate,history,mcpserver,naming,operation,record,restapi,schema,search,spec,store,wire}/*.go"
            - "!$test"
          deny:
            - pkg: github.com/project-apps/project-apps/gen
              desc: a second spec must work with this package
        nothing below a surface imports one:
          files:
            - "**/internal/{access,account,fault,history,metrics,naming,operation,pages,portfolio,record,records,schema,search,store,wire}/*.go"
            - "!$test"
          deny:
            - {pkg: github.com/project-apps/project-apps/gen/rest, desc: a surface's own types}
            - {pkg: github.com/project-apps/project-apps/gen/mcp, desc: a surface's own types}
            - {pkg: github.com/project-apps/project-apps/internal/restapi, desc: a surface}
            - {pkg: github.com/project-apps/project-apps/internal/mcpserver, desc: a surface}
            - {pkg: github.com/project-apps/project-apps/internal/console, desc: a surface}
            - {pkg: github.com/project-apps/project-apps/internal/app, desc: the wiring}
        the store is at the bottom:
          files:
            - "**/internal/{history,record,schema,search,store,wire}/*.go"
            - "!$test"
          deny:
            - {pkg: github.com/project-apps/project-apps/internal/operation, desc: operations use this package}
        the server uses no SDK and no tokenizer:
          files:
            - "**/internal/{app,catalog,cli,console,mcpserver,restapi}/*.go"
            - "!$test"
          deny:
            - {pkg: github.com/project-apps/project-apps/gen/sdk, desc: the SDK is for users}
            - {pkg: github.com/tiktoken-go/tokenizer, desc: tokens are counted by the generator}
  exclusions:
    generated: strict

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
