package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/headgatedb/headgate/connections"
	"github.com/headgatedb/headgate/connections/postgres"
	"github.com/headgatedb/headgate/connections/sqlite"
)

// sources registers the kinds of source.
func (o *options) sources() (*connections.Registry, error) {
	private := o.privateDirs()
	for _, path := range o.allowedPaths {
		if err := checkAllowedPath(path, private); err != nil {
			return nil, fmt.Errorf("--allow-path %s: %w", path, err)
		}
	}
	return connections.NewRegistry(postgres.Kind(), sqlite.Kind(o.allowedPaths, private)), nil
}

// privateDirs lists what no connection may read, even from inside an allowed path.
func (o *options) privateDirs() (dirs []string) {
	for _, dir := range []string{o.gate.DataDir, o.gate.SecretDir, strings.TrimPrefix(o.gate.Warehouse, "file://")} {
		if dir != "" {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

func checkAllowedPath(path string, private []string) error {
	if _, err := os.Stat(path); err != nil {
		return err
	}
	for _, dir := range private {
		if relative, err := filepath.Rel(realPath(dir), realPath(path)); err == nil && filepath.IsLocal(relative) {
			return fmt.Errorf("it lies in %s, which is private to the gateway; keep sources elsewhere", dir)
		}
	}
	return nil
}

// realPath resolves a path as far as it can: a private directory may not exist yet.
func realPath(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}
