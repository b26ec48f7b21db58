package catalog

import (
	"encoding/json"
	"fmt"
	"path"
	"strconv"
	"strings"

	"github.com/apache/iceberg-go/table"
	"github.com/google/uuid"
	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/storage"
)

// pathProperties would make Iceberg writers put a table's files outside its location.
var pathProperties = []string{
	table.WriteDataPathKey, table.WriteMetadataPathKey, "write.object-storage.path", "write.folder-storage.path",
}

func checkPlacement(metadata table.Metadata, location string) error {
	const hint = "Headgate chooses where a table's files are kept."
	if metadata.Location() != location {
		return sqlerr.Unsupported("setting a table's location").WithHint(hint)
	}
	properties := metadata.Properties()
	for _, key := range pathProperties {
		if _, set := properties[key]; set {
			return sqlerr.Unsupported(`the table property "%s"`, key).WithHint(hint)
		}
	}
	return nil
}

func (c *Catalog) readMetadata(name string, fs *storage.FS, location string) (table.Metadata, error) {
	if metadata, cached := c.metadata.Get(location); cached {
		return metadata, nil
	}
	const hint = "Check that the gateway's warehouse is in place, or restore the file from a backup."
	content, err := fs.ReadFile(location)
	if err != nil {
		return nil, sqlerr.New(pgerrcode.IOError, "could not read the metadata of table %s: %w", name, err).WithHint(hint)
	}
	metadata, err := table.ParseMetadataBytes(content)
	if err != nil {
		return nil, sqlerr.New(pgerrcode.DataCorrupted, "the metadata of table %s is damaged: %w", name, err).
			WithDetail("The file is %s.", location).WithHint(hint)
	}
	c.metadata.Add(location, metadata)
	return metadata, nil
}

// nextLocation names a new metadata file, numbered after the last as Iceberg's own catalogs do.
func (s *stagedTable) nextLocation() string {
	version := 0
	number, _, _ := strings.Cut(path.Base(s.location), "-")
	if previous, err := strconv.Atoi(number); err == nil {
		version = previous + 1
	}
	return fmt.Sprintf("%s/metadata/%05d-%s.metadata.json", s.fs.Location(), version, uuid.New())
}

// write makes the staged metadata durable. It returns the metadata as parsed from the file, so that
// no pointer ever names a file that cannot be read, and a restart changes nothing that readers see.
func (s *stagedTable) write(location string) (table.Metadata, error) {
	content, err := json.Marshal(s.metadata)
	if err != nil {
		return nil, fmt.Errorf("encode the metadata of table %s: %w", s.name, err)
	}
	parsed, err := table.ParseMetadataBytes(content)
	if err != nil {
		return nil, fmt.Errorf("the new metadata of table %s is not valid: %w", s.name, err)
	}
	if err := s.fs.WriteFile(location, content); err != nil {
		return nil, fmt.Errorf("write the metadata of table %s: %w", s.name, err)
	}
	return parsed, nil
}
