package lake_test

import (
	"maps"
	"reflect"
	"slices"
	"testing"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/lake"
	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqltype"
)

func TestShapeSurvives(t *testing.T) {
	shape := plan.Shape{Key: []int{1, 0}, Comment: "orders", Columns: []plan.TableColumn{
		{Name: "id", Type: sqltype.Of(sqltype.Int2), NotNull: true, Comment: "the id", FieldID: 1},
		{Name: "code", Type: sqltype.Type{Kind: sqltype.Varchar, Length: 5}, NotNull: true, Default: "'x'", FieldID: 2},
		{Name: "tags", Type: sqltype.ArrayOf(sqltype.Of(sqltype.JSONB)), FieldID: 3},
		{Name: "amount", Type: sqltype.Type{Kind: sqltype.Numeric, Precision: 38, Scale: 9, Form: sqltype.Padded}, FieldID: 4},
		{Name: "at", Type: sqltype.Type{Kind: sqltype.Timestamp, Fraction: new(0)}, FieldID: 5},
	}}
	f := newFixture(t, shape, nil)
	f.commit(lake.Edit{})
	if got := lake.ShapeOf(f.metadata); !reflect.DeepEqual(got, shape) {
		t.Errorf("got %+v\nwant %+v", got, shape)
	}
	read := f.wantRows()
	if !slices.Equal(read.IdentifierFields, []string{"code", "id"}) || !read.Fields[0].Required || read.Fields[0].Doc != "the id" {
		t.Errorf("PyIceberg reads %+v", read)
	}
}

func TestKeyThatIcebergCannotName(t *testing.T) {
	for _, of := range []sqltype.Type{sqltype.Of(sqltype.Float8), sqltype.ArrayOf(text)} {
		shape := shapeOf(bigint, of)
		shape.Key = []int{0, 1}
		f := newFixture(t, shape, nil)
		if key, named := lake.ShapeOf(f.metadata).Key, f.readBack().IdentifierFields; !slices.Equal(key, shape.Key) || len(named) > 0 {
			t.Errorf("%s: the key is %v, and %v in Iceberg", of, key, named)
		}
	}
}

func TestExactNamesSurvive(t *testing.T) {
	names := []string{"net.eur", ".net", "ship to", "9größe", `say "hi"`, "Total", "total", "a b", "a_b", "a_x20b", "filename", "__filename", "*"}
	var shape plan.Shape
	var values row
	for i, name := range names {
		shape.Columns, values = append(shape.Columns, plan.TableColumn{Name: name, Type: bigint}), append(values, int64(i))
	}
	f := newFixture(t, shape, nil)
	f.insert(values)
	for i, field := range f.wantRows(values).Fields {
		if field.Name != names[i] {
			t.Errorf("PyIceberg reads %q as %q", names[i], field.Name)
		}
	}
}

func TestShapesRefused(t *testing.T) {
	type columns = []plan.TableColumn
	net := sqltype.Type{Kind: sqltype.Struct, Fields: []sqltype.Field{{Name: "eur", Type: text}}}
	for _, c := range []struct {
		columns       columns
		code, mention string
	}{
		{nil, pgerrcode.FeatureNotSupported, "without columns"},
		{make(columns, 1601), pgerrcode.TooManyColumns, "1600"},
		{columns{{Type: text}}, pgerrcode.InvalidName, "name"},
		{columns{{Name: "a", Type: text}, {Name: "a", Type: bigint}}, pgerrcode.DuplicateColumn, `"a" specified more than once`},
		{columns{{Name: "net", Type: net}, {Name: "net.eur", Type: text}}, pgerrcode.DuplicateColumn, `net.eur and "net.eur"`},
		{columns{{Name: "a.element", Type: text}, {Name: "a", Type: sqltype.ArrayOf(text)}}, pgerrcode.DuplicateColumn, `"a.element" and a[]`},
		{columns{{Name: "a", Type: sqltype.Of(sqltype.Struct)}}, pgerrcode.FeatureNotSupported, "without fields"},
	} {
		_, err := lake.NewMetadata("file:///t", plan.Shape{Columns: c.columns}, nil)
		wantError(t, err, c.code, c.mention)
	}
}

func TestReplaceKeepsIdentityAndHistory(t *testing.T) {
	first := shapeOf(bigint, text, sqltype.ArrayOf(text))
	first.Key, first.Columns[0].Default = []int{0}, "1"
	f := newFixture(t, first, map[string]string{"team": "a"})
	f.insert(row{int64(1), "a", nil})
	before := f.metadata

	f.apply(lake.Replace(shapeOf(bigint, bigint, sqltype.ArrayOf(text)), map[string]string{"tier": "gold"}))
	f.commit(lake.Edit{RemoveAll: true, AddData: f.write(row{nil, int64(2), row{"b"}})})
	read, shape := f.wantRows(row{nil, int64(2), row{"b"}}), lake.ShapeOf(f.metadata)
	if ids := []int{read.Fields[0].ID, read.Fields[1].ID, read.Fields[2].ID}; !slices.Equal(ids, []int{1, 5, 3}) {
		t.Errorf("field ids are %v", ids)
	}
	if f.metadata.TableUUID() != before.TableUUID() || len(read.Snapshots) != 2 {
		t.Error("identity or history was lost")
	}
	if shape.Key != nil || shape.Columns[0].Default != "" || !maps.Equal(read.Properties, map[string]string{"tier": "gold"}) {
		t.Errorf("the old definition stayed: %+v, %v", shape, read.Properties)
	}

	stale, _ := lake.Snapshot(before, f.fs, lake.Edit{})
	_, err := stale(t.Context(), f.metadata)
	wantError(t, err, pgerrcode.SerializationFailure, "concurrent")
}

func TestPropertiesRefused(t *testing.T) {
	const invalid, unsupported = pgerrcode.InvalidParameterValue, pgerrcode.FeatureNotSupported
	f := newFixture(t, shapeOf(text), nil)
	for _, c := range [][4]string{
		{"write.data.path", "/elsewhere", invalid, "location"},
		{"LOCATION", "/elsewhere", invalid, "location"},
		{"Headgate.primary-key", "1", invalid, "reserved"},
		{"current-snapshot-id", "1", invalid, "reserved"},
		{"max_delete_fracton", "0.1", invalid, `Did you mean "max_delete_fraction"`},
		{"format_version", "2", invalid, `Did you mean "format-version"`},
		{"max_delete_fraction", "NaN", invalid, "0 to 1"},
		{"max_delete_fraction", "1.1", invalid, "0 to 1"},
		{"write.parquet.compression-codec", "zip", invalid, "zstd"},
		{"write.parquet.compression-level", "23", invalid, "1 to 22"},
		{"write.target-file-size-bytes", "1MB", invalid, "whole number"},
		{"format-version", "3", unsupported, "'2'"},
		{"write.merge.mode", "copy-on-write", unsupported, "merge-on-read"},
		{"partitioning", "day(at)", unsupported, "partitioning"},
		{"write.metadata.metrics.default", "none", unsupported, "metrics"},
	} {
		properties := map[string]string{c[0]: c[1]}
		_, err := lake.NewMetadata("file:///t", shapeOf(text), properties)
		wantError(t, err, c[2], c[3])
		_, err = lake.SetProperties(properties, nil)(t.Context(), f.metadata)
		wantError(t, err, c[2], c[3])
	}
	_, err := lake.SetProperties(nil, []string{"headgate.primary-key"})(t.Context(), f.metadata)
	wantError(t, err, invalid, "reserved")
}

func TestSetProperties(t *testing.T) {
	f := newFixture(t, shapeOf(text), map[string]string{"format-version": "2", "Team": "a", "write.parquet.compression-level": "9"})
	snappy := map[string]string{"write.parquet.compression-codec": "snappy", "MAX_DELETE_FRACTION": "0.25"}
	_, err := lake.SetProperties(snappy, nil)(t.Context(), f.metadata)
	wantError(t, err, pgerrcode.InvalidParameterValue, "no levels")

	f.apply(lake.SetProperties(snappy, []string{"write.parquet.compression-level"}))
	f.insert(row{"a"})
	codec := openParquet(t, f.plan().Input.Files[0].Path).Metadata().RowGroups[0].Columns[0].MetaData.Codec.String()
	if fraction := must(lake.MaxDeleteFraction(f.metadata))(t); fraction != 0.25 || codec != "SNAPPY" || f.metadata.Properties()["Team"] != "a" {
		t.Errorf("got %v and %s from %v", fraction, codec, f.metadata.Properties())
	}
}
