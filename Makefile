.PHONY: build test test-peers lint bench

# The TPC-H scale factor of test-peers and bench.
SCALE ?= 1

build:
	go build -o bin/headgate ./cmd/headgate

test:
	scripts/provision postgres
	scripts/provision pyiceberg
	go test -timeout 30m ./...

test-peers:
	go test -timeout 30m -count 1 -v ./test/bench -scale $(SCALE)

lint:
	scripts/lint

bench:
	go test -timeout 60m -run '^$$' -bench . -benchtime 1x ./test/bench -scale $(SCALE)
