version: "2"

run:
  timeout: 30m

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable: [gofmt]

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - gocheckcompilerdirectives
    - godox
    - nolintlint
    - nosprintfhostport
    - reassign
    - revive
    - rowserrcheck
    - unconvert
    - usestdlibvars
    - wastedassign
  exclusions:
    rules:
      # A deferred release has nobody to tell. Code that must know, as after a write, closes explicitly.
      - linters: [errcheck]
        source: '^\s*defer .*\.(Close|Rollback|RemoveAll)\('
      # Messages for SQL clients keep PostgreSQL's wording, and many begin with a keyword.
      - linters: [staticcheck, revive]
        text: 'ST1005|error-strings'
  settings:
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    nolintlint:
      require-explanation: true
      require-specific: true
    # Imports point down this order, lowest first. Sub-packages and tests rank with their package.
    #
    #   sqlerr < sqltype, migrations < metastore, plan, storage < audit, secrets < policy, engine, ast
    #   < connections < catalog < lake < pgcatalog, command < planner, connections/<kind> < execute < session
    #   < stream < gateway, demo, health, memlimit < cmd, test
    #
    # Each rule keeps one package from those that rank below or beside it.
    depguard:
      rules:
        sqltype:
          deny: [{pkg: github.com/headgatedb/headgate/internal/sqltype, desc: imports point down}]
          files:
            - "${config-path}/migrations/**"
            - "${config-path}/internal/sqlerr/**"
        migrations:
          deny: [{pkg: github.com/headgatedb/headgate/migrations, desc: imports point down}]
          files:
            - "${config-path}/internal/{sqlerr,sqltype}/**"
        metastore:
          deny: [{pkg: github.com/headgatedb/headgate/internal/metastore, desc: imports point down}]
          files:
            - "${config-path}/migrations/**"
            - "${config-path}/internal/{sqlerr,sqltype,plan,storage}/**"
        plan:
          deny: [{pkg: github.com/headgatedb/headgate/internal/plan, desc: imports point down}]
          files:
            - "${config-path}/migrations/**"
            - "${config-path}/internal/{sqlerr,sqltype,metastore,storage}/**"
        storage:
          deny: [{pkg: github.com/headgatedb/headgate/internal/storage, desc: imports point down}]
          files:
            - "${config-path}/migrations/**"
            - "${config-path}/internal/{sqlerr,sqltype,metastore,plan}/**"
        audit:
          deny: [{pkg: github.com/headgatedb/headgate/internal/audit, desc: imports point down}]
          files:
            - "${config-path}/{migrations,secrets}/**"
            - "${config-path}/internal/{sqlerr,sqltype,metastore,plan,storage}/**"
        secrets:
          deny: [{pkg: github.com/headgatedb/headgate/secrets, desc: imports point down}]
          files:
            - "${config-path}/migrations/**"
            - "${config-path}/internal/{sqlerr,sqltype,metastore,plan,storage,audit}/**"
        policy:
          deny: [{pkg: github.com/headgatedb/headgate/policy, desc: imports point down}]
          files:
            - "${config-path}/{migrations,secrets}/**"
            - "${config-path}/internal/{sqlerr,sqltype,metastore,plan,storage,audit,engine,ast}/**"
        engine:
          deny: [{pkg: github.com/headgatedb/headgate/internal/engine, desc: imports point down}]
          files:
            - "${config-path}/{migrations,secrets,policy}/**"
            - "${config-path}/internal/{sqlerr,sqltype,metastore,plan,storage,audit,ast}/**"
        ast:
          deny: [{pkg: github.com/headgatedb/headgate/internal/ast, desc: imports point down}]
          files:
            - "${config-path}/{migrations,secrets,policy}/**"
            - "${config-path}/internal/{sqlerr,sqltype,metastore,plan,storage,audit,engine}/**"
        connections:
          deny: [{pkg: github.com/headgatedb/headgate/connections$, desc: imports point down}]
          files:
            - "${config-path}/{migrations,secrets,policy}/**"
            - "${config-path}/internal/{sqlerr,sqltype,metastore,plan,storage,audit,engine,ast}/**"
        catalog:
          deny: [{pkg: github.com/headgatedb/headgate/catalog, desc: imports point down}]
          files:
            - "${config-path}/{migrations,secrets,policy}/**"
            - "${config-path}/connections/*.go"
            - "${config-path}/internal/{sqlerr,sqltype,metastore,plan,storage,audit,engine,ast}/**"
        lake:
          deny: [{pkg: github.com/headgatedb/headgate/internal/lake, desc: imports point down}]
          files:
            - "${config-path}/{migrations,secrets,policy,catalog}/**"
            - "${config-path}/connections/*.go"
            - "${config-path}/internal/{sqlerr,sqltype,metastore,plan,storage,audit,engine,ast}/**"
        pgcatalog:
          deny: [{pkg: github.com/headgatedb/headgate/internal/pgcatalog, desc: imports point down}]
          files:
            - "${config-path}/{migrations,secrets,policy,catalog}/**"
            - "${config-path}/connections/*.go"
            - "${config-path}/internal/{sqlerr,sqltype,metastore,plan,storage,audit,engine,ast,lake,command}/**"
        command:
          deny: [{pkg: github.com/headgatedb/headgate/internal/command, desc: imports point down}]
          files:
            - "${config-path}/{migrations,secrets,policy,catalog}/**"
            - "${config-path}/connections/*.go"
            - "${config-path}/internal/{sqlerr,sqltype,metastore,plan,storage,audit,engine,ast,lake,pgcatalog}/**"
        planner:
          deny: [{pkg: github.com/headgatedb/headgate/planner, desc: imports point down}]
          files:
            - "${config-path}/{migrations,secrets,policy,connections,catalog}/**"
            - "${config-path}/internal/{sqlerr,sqltype,metastore,plan,storage,audit,engine,ast,lake,pgcatalog,command}/**"
        source-kinds:
          deny: [{pkg: github.com/headgatedb/headgate/connections/, desc: imports point down}]
          files:
            - "${config-path}/{migrations,secrets,policy,catalog,planner}/**"
            - "${config-path}/connections/*.go"
            - "${config-path}/internal/{sqlerr,sqltype,metastore,plan,storage,audit,engine,ast,lake,pgcatalog,command}/**"
        execute:
          deny: [{pkg: github.com/headgatedb/headgate/internal/execute, desc: imports point down}]
          files:
            - "${config-path}/{migrations,secrets,policy,connections,catalog,planner}/**"
            - "${config-path}/internal/{sqlerr,sqltype,metastore,plan,storage,audit,engine,ast,lake,pgcatalog,command}/**"
        session:
          deny: [{pkg: github.com/headgatedb/headgate/internal/session, desc: imports point down}]
          files:
            - "${config-path}/{migrations,secrets,policy,connections,catalog,planner}/**"
            - "${config-path}/internal/{sqlerr,sqltype,metastore,plan,storage,audit,engine,ast,lake,pgcatalog,command,execute}/**"
        stream:
          deny: [{pkg: github.com/headgatedb/headgate/internal/stream, desc: imports point down}]
          files:
            - "${config-path}/{migrations,secrets,policy,connections,catalog,planner}/**"
            - "${config-path}/internal/{sqlerr,sqltype,metastore,plan,storage,audit,engine,ast,lake,pgcatalog,command,execute,session}/**"
        gateway:
          deny: [{pkg: github.com/headgatedb/headgate/gateway, desc: imports point down}]
          files:
            - "${config-path}/{migrations,secrets,policy,connections,catalog,planner}/**"
            - "${config-path}/internal/{sqlerr,sqltype,metastore,plan,storage,audit,engine,ast,lake,pgcatalog,command,execute,session,stream,demo,health,memlimit}/**"
        demo:
          deny: [{pkg: github.com/headgatedb/headgate/internal/demo, desc: imports point down}]
          files:
            - "${config-path}/{migrations,secrets,policy,connections,catalog,planner,gateway}/**"
            - "${config-path}/internal/{sqlerr,sqltype,metastore,plan,storage,audit,engine,ast,lake,pgcatalog,command,execute,session,stream,health,memlimit}/**"
        health:
          deny: [{pkg: github.com/headgatedb/headgate/internal/health, desc: imports point down}]
          files:
            - "${config-path}/{migrations,secrets,policy,connections,catalog,planner,gateway}/**"
            - "${config-path}/internal/{sqlerr,sqltype,metastore,plan,storage,audit,engine,ast,lake,pgcatalog,command,execute,session,stream,demo,memlimit}/**"
        memlimit:
          deny: [{pkg: github.com/headgatedb/headgate/internal/memlimit, desc: imports point down}]
          files:
            - "${config-path}/{migrations,secrets,policy,connections,catalog,planner,gateway}/**"
            - "${config-path}/internal/{sqlerr,sqltype,metastore,plan,storage,audit,engine,ast,lake,pgcatalog,command,execute,session,stream,demo,health}/**"
        test-support:
          deny:
            - {pkg: github.com/headgatedb/headgate/internal/testpeer, desc: only tests may import it}
            - {pkg: github.com/jackc/pgproto3/v2, desc: it is archived and serves only as a client in tests}
          files: ["!$test", "!${config-path}/test/**", "!**/*test/*.go"]
        harness:
          deny: [{pkg: github.com/headgatedb/headgate/test/, desc: imports point down}]
          files: ["!${config-path}/test/**"]
