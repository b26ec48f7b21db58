// Package e2e tests the headgate program from outside: as a process, over its sockets, and through its files.
package e2e

import (
	"os"
	"testing"

	"github.com/headgatedb/headgate/internal/testpeer"
)

func TestMain(m *testing.M) { os.Exit(testpeer.Main(m)) }
