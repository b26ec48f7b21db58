package storage

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	iceio "github.com/apache/iceberg-go/io"
)

// ErrOutsideTable is the cause of refusing a file that is not under the table's own location.
var ErrOutsideTable = errors.New("outside the table's location")

// FS reads and writes the files of one table, named by their full locations. It follows no
// symbolic link below the warehouse, holds no descriptor, and is safe for concurrent use.
type FS struct {
	warehouse, dir, location string
}

var _ iceio.WriteFileIO = (*FS)(nil)

// Location returns the table's location, with no trailing slash.
func (f *FS) Location() string { return f.location }

// LocalPath returns where a program on this machine opens a file of the table.
func (f *FS) LocalPath(location string) (string, error) {
	relative, ok := strings.CutPrefix(location, f.location+"/")
	if !ok || relative == "." || !fs.ValidPath(relative) {
		return "", fmt.Errorf("%q is %w", location, ErrOutsideTable)
	}
	path := filepath.Join(f.dir, relative)
	if err := f.refuseLinks(path); err != nil {
		return "", err
	}
	return path, nil
}

func (f *FS) refuseLinks(path string) error {
	for ; path != f.warehouse; path = filepath.Dir(path) {
		info, err := os.Lstat(path)
		switch {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return err
		case info.Mode()&fs.ModeSymlink != 0:
			return fmt.Errorf("symbolic link %q may lead %w", path, ErrOutsideTable)
		}
	}
	return nil
}

// Open opens a file for reading.
func (f *FS) Open(location string) (iceio.File, error) {
	path, err := f.LocalPath(location)
	if err != nil {
		return nil, err
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	return file, nil
}

// ReadFile returns a file's contents.
func (f *FS) ReadFile(location string) ([]byte, error) {
	path, err := f.LocalPath(location)
	if err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}

// Create starts a new file. A table's files never change, so one that exists is an error.
// Once Close has returned nil, the file survives a power cut.
func (f *FS) Create(location string) (iceio.FileWriter, error) {
	path, err := f.LocalPath(location)
	if err != nil {
		return nil, err
	}
	if err := makeDurableDir(filepath.Dir(path)); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, fileMode)
	if err != nil {
		return nil, err
	}
	return durableFile{file}, nil
}

// WriteFile writes a new file as Create does, and leaves none if it fails.
func (f *FS) WriteFile(location string, contents []byte) error {
	file, err := f.Create(location)
	if err != nil {
		return err
	}
	_, err = file.Write(contents)
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, f.Remove(location))
	}
	return nil
}

// Remove deletes a file.
func (f *FS) Remove(location string) error {
	path, err := f.LocalPath(location)
	if err != nil {
		return err
	}
	return os.Remove(path)
}

// RemoveAll deletes the table's location with all that it holds. One that is gone is no error.
func (f *FS) RemoveAll() error {
	if err := f.refuseLinks(f.dir); err != nil {
		return err
	}
	return os.RemoveAll(f.dir)
}
