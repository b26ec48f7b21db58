package storage

import (
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
)

const spoolPrefix = "headgate-spool-"

// Spool is local scratch space for the files of running statements. It belongs to one process.
type Spool struct {
	dir string
}

// OpenSpool creates the directory if need be, and removes what NewDir left there before a crash.
func OpenSpool(dir string) (*Spool, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, fmt.Errorf("open spool: %w", err)
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("open spool: %w", err)
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, fmt.Errorf("open spool: %w", err)
	}
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), spoolPrefix) {
			continue
		}
		if err := os.RemoveAll(filepath.Join(dir, entry.Name())); err != nil {
			return nil, fmt.Errorf("clear spool: %w", err)
		}
	}
	return &Spool{dir: dir}, nil
}

// Dir returns the absolute path of the spool.
func (s *Spool) Dir() string { return s.dir }

// NewDir returns an empty private directory, and a function that removes it with its contents.
func (s *Spool) NewDir() (path string, remove func(), err error) {
	path, err = os.MkdirTemp(s.dir, spoolPrefix)
	if err != nil {
		return "", nil, fmt.Errorf("create spool directory: %w", err)
	}
	return path, func() {
		if err := os.RemoveAll(path); err != nil {
			slog.Warn("spool directory stays until the next start", "error", err)
		}
	}, nil
}
