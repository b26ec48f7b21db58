package sqlite

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/sqlerr"
)

// confinement says which files the operator lets connections read.
type confinement struct{ allowed, forbidden []string }

// resolve returns a path without symbolic links, if it may be read. Its answer for any other
// path does not tell whether that exists.
func (c confinement) resolve(path string) (string, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	resolved := resolveLinks(absolute)
	holdsIt := func(root string) bool { return contains(root, resolved) }
	if !slices.ContainsFunc(c.allowed, holdsIt) || slices.ContainsFunc(c.forbidden, holdsIt) {
		return "", sqlerr.New(pgerrcode.InsufficientPrivilege, `permission denied for path "%s"`, path).
			WithHint("The file must lie in a directory that the operator named with --allow-path, and outside the data directory.")
	}
	return resolved, nil
}

// resolveLinks resolves as much of an absolute path as exists.
func resolveLinks(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(resolveLinks(parent), filepath.Base(path))
	}
	return path
}

// contains compares files, not names, which may differ in case or by a mount.
func contains(root, resolved string) bool {
	rootInfo, err := os.Stat(root)
	if err != nil {
		return false
	}
	for path := resolved; ; path = filepath.Dir(path) {
		if info, err := os.Lstat(path); err == nil && os.SameFile(info, rootInfo) {
			return true
		}
		if filepath.Dir(path) == path {
			return false
		}
	}
}
