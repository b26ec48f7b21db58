// Package storage holds the files of tables and of running statements. All IO for a table goes
// through an FS that is confined to that table's location.
package storage

import (
	"fmt"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/sqlerr"
)

// A location is this prefix and a literal path: Iceberg readers do not percent-decode it.
const fileScheme = "file://"

// tableDir matches a table's directory, relative to the warehouse.
var tableDir = regexp.MustCompile(`^w_[\w-]+/ds_[\w-]+$`)

// Warehouse is the place under which every table has its own location.
type Warehouse struct {
	dir string
}

// OpenWarehouse opens a directory, given as a path or a file:// URL, and creates it if need be.
func OpenWarehouse(url string) (*Warehouse, error) {
	dir, err := warehouseDir(url)
	if err != nil {
		return nil, err
	}
	if err := checkPortable(dir); err != nil {
		return nil, err
	}
	if err := makeDurableDir(dir); err != nil {
		return nil, fmt.Errorf("create warehouse: %w", err)
	}
	return &Warehouse{dir: dir}, nil
}

func warehouseDir(address string) (string, error) {
	if address == "" {
		return "", invalidWarehouse("the warehouse location is empty")
	}
	if !strings.Contains(address, "://") {
		return filepath.Abs(address)
	}
	if scheme, _, _ := strings.Cut(address, "://"); scheme != "file" {
		return "", sqlerr.Unsupported("a warehouse at %s://", scheme).WithHint("Give a directory or a file:// URL.")
	}
	parsed, err := url.Parse(address)
	if err != nil || (parsed.Host != "" && parsed.Host != "localhost") || parsed.Path == "" || strings.ContainsAny(address, "?#") {
		return "", invalidWarehouse("warehouse URL %q does not name a local directory", address)
	}
	return filepath.Clean(parsed.Path), nil
}

// checkPortable refuses a path that readers which parse locations as URLs would cut or change.
func checkPortable(dir string) error {
	if !utf8.ValidString(dir) || strings.ContainsAny(dir, `?#\`) || strings.ContainsFunc(dir, unicode.IsControl) {
		return invalidWarehouse("Iceberg readers could not open files under %q", dir).
			WithHint(`Choose a UTF-8 path without ?, #, \ or control characters.`)
	}
	return nil
}

func invalidWarehouse(format string, args ...any) *sqlerr.Error {
	return sqlerr.New(pgerrcode.InvalidParameterValue, format, args...).
		WithHint("Give a directory, or a URL such as file:///var/lib/headgate/warehouse.")
}

// LocalDir returns the directory that holds every table's files.
func (w *Warehouse) LocalDir() string { return w.dir }

// Location returns where a table keeps its files. The ids are of letters, digits, - and _.
func (w *Warehouse) Location(workspaceID, tableID string) string {
	return w.prefix() + "w_" + workspaceID + "/ds_" + tableID
}

func (w *Warehouse) prefix() string { return fileScheme + strings.TrimSuffix(w.dir, "/") + "/" }

// FS returns the file system of the table at a location that Location gave. It touches no file.
func (w *Warehouse) FS(location string) (*FS, error) {
	relative, ok := strings.CutPrefix(location, w.prefix())
	if !ok || !tableDir.MatchString(relative) {
		return nil, sqlerr.New(pgerrcode.ObjectNotInPrerequisiteState, "%q is not a table location of the warehouse at %q", location, w.dir).
			WithHint("Iceberg metadata holds absolute paths, so a warehouse must stay where it was created.")
	}
	return &FS{warehouse: w.dir, dir: filepath.Join(w.dir, relative), location: location}, nil
}
