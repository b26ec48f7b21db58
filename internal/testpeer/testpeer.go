// Package testpeer gives tests the real programs that Headgate talks to: PostgreSQL, psql and PyIceberg.
//
// A program is installed on first use by scripts/provision. Servers listen on free loopback ports and
// stop when the test process ends, however it ends. A program that cannot be had fails the test.
package testpeer

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

var atExit struct {
	sync.Mutex
	stops []func()
}

// Main runs the tests, stops the programs they shared and returns the exit code. Call it from TestMain.
func Main(m *testing.M) int {
	code := m.Run()
	atExit.Lock()
	defer atExit.Unlock()
	for _, stop := range atExit.stops {
		stop()
	}
	return code
}

func stopAtExit(stop func()) {
	atExit.Lock()
	defer atExit.Unlock()
	atExit.stops = append(atExit.stops, stop)
}

// startDir is read before any test can change the working directory.
var startDir, errStartDir = os.Getwd()

// ModuleRoot returns the directory that holds go.mod.
func ModuleRoot() (string, error) {
	if errStartDir != nil {
		return "", errStartDir
	}
	for dir := startDir; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir, nil
		}
	}
	return "", errors.New("the tests must run inside the repository")
}

// CacheDir returns the directory that keeps programs and generated data between runs.
func CacheDir(t testing.TB) string {
	t.Helper()
	bin, err := postgresBin()
	check(t, err)
	return filepath.Join(bin, "..", "..")
}

// provision installs a program if need be and returns the directory of its executables.
func provision(name string) (string, error) {
	root, err := ModuleRoot()
	if err != nil {
		return "", err
	}
	var stderr bytes.Buffer
	cmd := exec.Command(filepath.Join(root, "scripts", "provision"), name)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("provision %s: %w\n%s", name, err, &stderr)
	}
	return strings.TrimSpace(string(out)), nil
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
