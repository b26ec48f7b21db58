package testpeer

import (
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
)

// IcebergTable is a table's current snapshot as PyIceberg reads it.
type IcebergTable struct {
	Fields []IcebergField
	// IdentifierFields holds the names of the key's columns.
	IdentifierFields []string
	Properties       map[string]string
	// Rows are in scan order. A value is nil for NULL, and otherwise the text that PostgreSQL prints
	// for it in time zone UTC: t, 1.50, -0, NaN, \x00ff, 0044-03-15 BC, 2024-01-02 03:04:05.6+00, {1,NULL}, (1,"a b").
	Rows [][]*string
	// Snapshots are in commit order.
	Snapshots []IcebergSnapshot
	// DataFiles and DeleteFiles are the sorted locations of the live files.
	DataFiles, DeleteFiles []string
}

// IcebergField is a top-level column. Type is Iceberg's name for it, such as "long", "decimal(10, 2)",
// "list<int>" or "struct<a: int, b: string>".
type IcebergField struct {
	Name     string
	ID       int
	Type     string
	Required bool
	Doc      string
}

// IcebergSnapshot is one entry of a table's history.
type IcebergSnapshot struct {
	ID        int64
	Operation string
	Summary   map[string]string
}

// IcebergComparison is the outcome of comparing a table with a CSV file.
type IcebergComparison struct {
	Rows int64
	// Difference describes the first difference found. It is empty when the rows are the same.
	Difference string
}

// ReadIceberg reads the table of a metadata file with PyIceberg.
func ReadIceberg(t testing.TB, metadataLocation string) IcebergTable {
	t.Helper()
	var table IcebergTable
	check(t, askReader(readerRequest{Location: metadataLocation}, &table))
	return table
}

// CompareIceberg compares PyIceberg's rows, by value and in any order, with a file written by PostgreSQL's
// COPY (FORMAT csv). It is meant for millions of rows of numbers, text and ordinary dates.
func CompareIceberg(t testing.TB, metadataLocation, csvPath string) IcebergComparison {
	t.Helper()
	var comparison IcebergComparison
	check(t, askReader(readerRequest{Location: metadataLocation, CSV: csvPath}, &comparison))
	return comparison
}

type readerRequest struct {
	Location string `json:"location"`
	CSV      string `json:"csv,omitempty"`
}

//go:embed iceberg_reader.py
var readerProgram string

// reader is one Python process for all tests, because importing PyIceberg takes seconds.
// It ends when its input closes.
type reader struct {
	mu       sync.Mutex
	requests io.WriteCloser
	replies  *json.Decoder
}

var sharedReader = sync.OnceValues(func() (*reader, error) {
	bin, err := provision("pyiceberg")
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(filepath.Join(bin, "python"), "-I", "-c", readerProgram)
	cmd.Stderr = os.Stderr
	requests, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	replies, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	stopAtExit(func() {
		_ = requests.Close()
		_ = cmd.Wait()
	})
	return &reader{requests: requests, replies: json.NewDecoder(replies)}, nil
})

func askReader(request readerRequest, result any) error {
	r, err := sharedReader()
	if err != nil {
		return err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	reply := struct {
		Result any
		Error  string
	}{Result: result}
	if err := errors.Join(json.NewEncoder(r.requests).Encode(request), r.replies.Decode(&reply)); err != nil {
		return fmt.Errorf("talk to PyIceberg: %w", err)
	}
	if reply.Error != "" {
		return fmt.Errorf("PyIceberg cannot read %s:\n%s", request.Location, reply.Error)
	}
	return nil
}
