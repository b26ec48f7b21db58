package pgcatalog

import (
	"context"
	"slices"
	"time"

	"github.com/headgatedb/headgate/catalog"
	"github.com/headgatedb/headgate/internal/lake"
	"github.com/headgatedb/headgate/internal/sqltype"
	"github.com/headgatedb/headgate/policy"
)

var tables = view{
	columns: slices.Concat(
		of(text, "catalog_name", "schema_name", "table_name", "owner", "physical_namespace", "physical_name", "metadata_location"),
		of(bigint, "row_count", "snapshot_id"), of(text, "comment"), of(moment, "created_at"),
	),
	read: eachVisible(policy.Table, func(ctx context.Context, v Viewer, o catalog.Object, emit Emit) error {
		var rows, snapshotID sqltype.Value
		// One table whose files are unreadable must not hide the others.
		if metadata, err := v.Txn.Metadata(ctx, o.ID); err == nil {
			if rows = lake.RowCount(metadata); metadata.CurrentSnapshot() != nil {
				snapshotID = metadata.CurrentSnapshot().SnapshotID
			}
		}
		path := v.Txn.Path(o.ID)
		return emit(path[0], path[1], path[2], v.NameOf(o.Owner), o.Table.Namespace, o.Table.Name, TextOrNull(o.Table.MetadataLocation),
			rows, snapshotID, TextOrNull(o.Comment), o.CreatedAt.UnixMicro())
	}),
}

var snapshots = view{
	columns: slices.Concat(
		of(text, "catalog_name", "schema_name", "table_name"), of(bigint, "snapshot_id"), of(moment, "committed_at"),
		of(text, "operation", "principal", "statement_id"), of(jsonb, "summary"), of(bigint, "parent_id", "sequence_number"),
	),
	read: eachVisible(policy.Table, func(ctx context.Context, v Viewer, o catalog.Object, emit Emit) error {
		metadata, err := v.Txn.Metadata(ctx, o.ID)
		if err != nil {
			return err
		}
		path := v.Txn.Path(o.ID)
		for _, snapshot := range metadata.Snapshots() {
			properties := snapshot.Summary.Properties
			summary, err := objectOf(properties)
			if err == nil {
				err = emit(path[0], path[1], path[2], snapshot.SnapshotID, time.UnixMilli(snapshot.TimestampMs).UnixMicro(),
					string(snapshot.Summary.Operation), properties[catalog.PrincipalKey], properties[catalog.StatementIDKey], summary,
					numberOrNull(snapshot.ParentSnapshotID), snapshot.SequenceNumber)
			}
			if err != nil {
				return err
			}
		}
		return nil
	}),
}
