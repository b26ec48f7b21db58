package storage

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
)

// Other engines read the warehouse, perhaps as other users: the umask decides who may.
const (
	fileMode = 0o666
	dirMode  = 0o777
)

// durableFile reaches the disk, together with its name, when it is closed.
type durableFile struct {
	*os.File
}

func (f durableFile) Close() error {
	if err := errors.Join(f.Sync(), f.File.Close()); err != nil {
		return err
	}
	return syncDir(filepath.Dir(f.Name()))
}

func syncDir(path string) error {
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}

// makingDirs keeps one writer from relying on a directory that another has made but not yet synced.
var makingDirs sync.Mutex

// makeDurableDir is os.MkdirAll that also syncs the parent of each directory it makes.
func makeDurableDir(path string) error {
	makingDirs.Lock()
	defer makingDirs.Unlock()
	var missing []string
	for dir := path; ; dir = filepath.Dir(dir) {
		if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		missing = append(missing, dir)
	}
	if err := os.MkdirAll(path, dirMode); err != nil {
		return err
	}
	for _, dir := range missing {
		if err := syncDir(filepath.Dir(dir)); err != nil {
			return err
		}
	}
	return nil
}
