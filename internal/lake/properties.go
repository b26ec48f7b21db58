package lake

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/apache/iceberg-go"
	"github.com/apache/iceberg-go/table"
	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/sqlerr"
)

// onlyValues holds the properties of which one value is supported.
var onlyValues = map[string]string{
	table.PropertyFormatVersion: "2",
	"write.format.default":      "parquet",
	"write.delete.mode":         table.WriteModeMergeOnRead,
	"write.update.mode":         table.WriteModeMergeOnRead,
	"write.merge.mode":          table.WriteModeMergeOnRead,
}

// knownProperties are those that Headgate acts on.
var knownProperties = slices.Concat(
	[]string{codecProperty, levelProperty, fileSizeProperty, deleteFractionProperty}, slices.Sorted(maps.Keys(onlyValues)))

// unhonouredPrefixes begin the properties that promise a behaviour which Headgate does not have.
var unhonouredPrefixes = []string{
	"write.", "read.", "commit.", "history.", "history_retention", "gc.", "schema.", "encryption.", "compatibility.",
	"partitioning", "partitioned_by", "partition_by", "sorted_by", "sort-order",
}

// SetProperties sets some of the user's properties of a table, and removes others.
func SetProperties(set map[string]string, unset []string) Change {
	return func(_ context.Context, base table.Metadata) ([]table.Update, error) {
		stored, err := userProperties(set)
		if err != nil {
			return nil, err
		}
		after := iceberg.Properties{}
		maps.Copy(after, base.Properties())
		removed := make([]string, len(unset))
		for i, key := range unset {
			if removed[i], err = propertyKey(key); err != nil {
				return nil, err
			}
			delete(after, removed[i])
		}
		maps.Copy(after, stored)
		if _, err := readSettings(after); err != nil {
			return nil, err
		}
		return []table.Update{table.NewRemovePropertiesUpdate(removed), table.NewSetPropertiesUpdate(stored)}, nil
	}
}

// userProperties returns properties as they are stored. Those that mean nothing to Headgate or to
// Iceberg are the user's own labels, and are kept as given.
func userProperties(properties map[string]string) (iceberg.Properties, error) {
	stored := iceberg.Properties{}
	for _, given := range slices.Sorted(maps.Keys(properties)) {
		key, err := propertyKey(given)
		if err != nil {
			return nil, err
		}
		if _, twice := stored[key]; twice {
			return nil, invalidProperty(`table property "%s" specified more than once`, key).WithHint("Remove one of them.")
		}
		value := properties[given]
		if only, ok := onlyValues[key]; ok {
			if !strings.EqualFold(value, only) {
				return nil, sqlerr.Unsupported("table property %s = '%s'", key, value).WithHint("Use '%s', which is the default.", only)
			}
			value = only
		}
		stored[key] = value
	}
	delete(stored, table.PropertyFormatVersion) // a field of the metadata, not a property
	return stored, nil
}

// propertyKey returns the key under which a user's property is stored, or why there is none.
func propertyKey(given string) (string, error) {
	key := strings.ToLower(given)
	switch {
	case slices.Contains(knownProperties, key), key == commentProperty:
		return key, nil
	case key == "":
		return "", invalidProperty("a table property must have a name").WithHint("Write WITH (name = 'value').")
	case strings.HasPrefix(key, ownPrefix), slices.Contains(table.ReservedProperties[:], key):
		return "", invalidProperty(`table property "%s" is reserved`, given).WithHint("Headgate maintains it. Choose another name.")
	case isPathProperty(key):
		return "", invalidProperty(`table property "%s" cannot be set`, given).
			WithHint("Remove it: a table keeps all its files under the location that Headgate gives it.")
	}
	if misspelt := invalidProperty(`unrecognized table property "%s"`, given).Suggest(key, knownProperties); misspelt.Hint != "" {
		return "", misspelt
	}
	if slices.ContainsFunc(unhonouredPrefixes, func(prefix string) bool { return strings.HasPrefix(key, prefix) }) {
		return "", sqlerr.Unsupported(`table property "%s"`, given).WithHint("Headgate acts on %s.", strings.Join(knownProperties, ", "))
	}
	return given, nil
}

func isPathProperty(key string) bool {
	return key == "location" || key == "path" || key == "metadata_location" ||
		strings.HasPrefix(key, "write.") && (strings.HasSuffix(key, ".path") || strings.Contains(key, "location"))
}

func invalidProperty(format string, args ...any) *sqlerr.Error {
	return sqlerr.New(pgerrcode.InvalidParameterValue, format, args...)
}
