// Package lake reads and writes the files of Iceberg tables: schemas, data, position deletes,
// manifests and scan plans. It writes no metadata JSON: it returns changes for the catalog to commit.
package lake

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/apache/iceberg-go"
	"github.com/apache/iceberg-go/table"

	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// Change returns the updates that take a table on from base. It may be run again on a newer base.
type Change = func(ctx context.Context, base table.Metadata) ([]table.Update, error)

const formatVersion = 2

// Properties that hold what an Iceberg schema cannot. A prefix is followed by a field id.
const (
	ownPrefix       = "headgate."
	typePrefix      = ownPrefix + "type."
	defaultPrefix   = ownPrefix + "default."
	keyProperty     = ownPrefix + "primary-key"
	commentProperty = "comment"
)

// NewMetadata describes a table that has no snapshot yet. The properties are the user's.
func NewMetadata(location string, shape plan.Shape, properties map[string]string) (table.Metadata, error) {
	schema, stored, err := define(shape, properties, nil, 0)
	if err != nil {
		return nil, err
	}
	// table.NewMetadata would number the fields anew, and the properties name them by id.
	builder, err := table.NewMetadataBuilder(formatVersion)
	if err != nil {
		return nil, err
	}
	unsorted := table.UnsortedSortOrder
	for _, update := range []table.Update{
		table.NewAssignUUIDUpdate(newID()), table.NewSetLocationUpdate(location),
		table.NewAddSchemaUpdate(schema), table.NewSetCurrentSchemaUpdate(lastAdded),
		table.NewAddPartitionSpecUpdate(iceberg.UnpartitionedSpec, true), table.NewSetDefaultSpecUpdate(lastAdded),
		table.NewAddSortOrderUpdate(&unsorted), table.NewSetDefaultSortOrderUpdate(lastAdded),
		table.NewSetPropertiesUpdate(stored),
	} {
		if err := update.Apply(builder); err != nil {
			return nil, fmt.Errorf("define table: %w", err)
		}
	}
	return builder.Build()
}

// lastAdded stands in an update for the id of what the update before it added.
const lastAdded = -1

// Replace gives a table a new shape and new user properties, and keeps its identity and history.
// A column of the same name and type keeps its field id. The rows stay until a Snapshot with
// RemoveAll, which belongs in the same commit.
func Replace(shape plan.Shape, properties map[string]string) Change {
	return func(_ context.Context, base table.Metadata) ([]table.Update, error) {
		kept := map[string]iceberg.NestedField{}
		old := ShapeOf(base).Columns
		for i, field := range base.CurrentSchema().Fields() {
			if slices.ContainsFunc(shape.Columns, func(c plan.TableColumn) bool { return c.Name == field.Name && c.Type.Equal(old[i].Type) }) {
				kept[field.Name] = field
			}
		}
		schema, stored, err := define(shape, properties, kept, fieldIDs(base.LastColumnID()))
		if err != nil {
			return nil, err
		}
		var removed []string
		for _, key := range slices.Sorted(maps.Keys(base.Properties())) {
			// Declared types stay, since older snapshots still have those fields.
			ofOldDefinition := !strings.HasPrefix(key, ownPrefix) || strings.HasPrefix(key, defaultPrefix) || key == keyProperty
			if _, again := stored[key]; ofOldDefinition && !again {
				removed = append(removed, key)
			}
		}
		return []table.Update{
			table.NewAddSchemaUpdate(schema), table.NewSetCurrentSchemaUpdate(lastAdded),
			table.NewRemovePropertiesUpdate(removed), table.NewSetPropertiesUpdate(stored),
		}, nil
	}
}

// define returns a table's schema and all its properties. Columns named in kept take their ids from there.
func define(shape plan.Shape, properties map[string]string, kept map[string]iceberg.NestedField, ids fieldIDs) (*iceberg.Schema, iceberg.Properties, error) {
	if err := checkShape(shape); err != nil {
		return nil, nil, err
	}
	stored, err := userProperties(properties)
	if err != nil {
		return nil, nil, err
	}
	if _, err := readSettings(stored); err != nil {
		return nil, nil, err
	}
	fields := columnFields(shape, kept, &ids)
	for i, column := range shape.Columns {
		id := strconv.Itoa(fields[i].ID)
		if column.Default != "" {
			stored[defaultPrefix+id] = column.Default
		}
		if !column.Type.Equal(naturalType(fields[i].Type)) {
			declared, err := json.Marshal(column.Type)
			if err != nil {
				return nil, nil, fmt.Errorf("store type of column %q: %w", column.Name, err)
			}
			stored[typePrefix+id] = string(declared)
		}
	}
	if shape.Comment != "" {
		stored[commentProperty] = shape.Comment
	}
	var key []string
	for _, column := range shape.Key {
		key = append(key, strconv.Itoa(fields[column].ID))
	}
	if key != nil {
		stored[keyProperty] = strings.Join(key, ",")
	}
	return iceberg.NewSchemaWithIdentifiers(0, identifierFields(fields, shape.Key), fields...), stored, nil
}

func columnFields(shape plan.Shape, kept map[string]iceberg.NestedField, ids *fieldIDs) []iceberg.NestedField {
	var added []sqltype.Field
	for _, column := range shape.Columns {
		if _, ok := kept[column.Name]; !ok {
			added = append(added, sqltype.Field{Name: column.Name, Type: column.Type})
		}
	}
	fresh := storedFields(added, ids)
	fields := make([]iceberg.NestedField, len(shape.Columns))
	for i, column := range shape.Columns {
		field, ok := kept[column.Name]
		if !ok {
			field, fresh = fresh[0], fresh[1:]
		}
		field.Required, field.Doc = column.NotNull || slices.Contains(shape.Key, i), column.Comment
		fields[i] = field
	}
	return fields
}

// identifierFields returns the key's field ids, or none if Iceberg does not allow one of its types there.
func identifierFields(fields []iceberg.NestedField, key []int) []int {
	ids := []int{}
	for _, column := range key {
		switch fields[column].Type.(type) {
		case iceberg.Float32Type, iceberg.Float64Type, iceberg.NestedType:
			return []int{}
		}
		ids = append(ids, fields[column].ID)
	}
	return ids
}

// ShapeOf returns a table's current columns as they were declared, with their field ids.
func ShapeOf(metadata table.Metadata) plan.Shape {
	properties := metadata.Properties()
	shape := plan.Shape{Comment: properties[commentProperty]}
	positions := map[string]int{}
	for i, field := range metadata.CurrentSchema().Fields() {
		id := strconv.Itoa(field.ID)
		positions[id] = i
		shape.Columns = append(shape.Columns, plan.TableColumn{
			Name: field.Name, Type: declaredType(field.Type, properties[typePrefix+id]), NotNull: field.Required,
			Comment: field.Doc, Default: properties[defaultPrefix+id], FieldID: field.ID,
		})
	}
	for id := range strings.SplitSeq(properties[keyProperty], ",") {
		position, ok := positions[id]
		if !ok {
			shape.Key = nil
			break
		}
		shape.Key = append(shape.Key, position)
	}
	return shape
}

// declaredType believes a type's property only as far as it agrees with what the files hold.
func declaredType(stored iceberg.Type, property string) sqltype.Type {
	natural := naturalType(stored)
	var declared sqltype.Type
	if property == "" || json.Unmarshal([]byte(property), &declared) != nil || !storedAlike(declared, natural) {
		return natural
	}
	return declared
}
