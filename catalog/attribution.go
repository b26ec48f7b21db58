package catalog

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/apache/iceberg-go"
	"github.com/apache/iceberg-go/table"
)

// The keys that the catalog writes in a snapshot's summary. No other key there has their prefix.
const (
	PrincipalKey   = "headgate.principal"
	StatementIDKey = "headgate.statement-id"
	operationKey   = "headgate.operation"
	viaKey         = "headgate.via"
	sourcesKey     = "headgate.sources"
	connectionKey  = "headgate.connection"
	tagsKey        = "headgate.tags"

	reservedPrefix = "headgate."
)

// Attribution says who made a snapshot and from what. The first four fields are required.
type Attribution struct {
	// Principal is the user's name.
	Principal string
	// StatementID joins the snapshot to its access events.
	StatementID string
	Operation   string
	Via         string
	// Sources holds the full names of the tables read.
	Sources []string
	// Connection names the connections used.
	Connection string
	// Tags is the setting headgate.tags as it was given.
	Tags string
}

// stamp returns the updates with each added snapshot attributed, and the ids of those snapshots.
func (a Attribution) stamp(updates []table.Update) (stamped []table.Update, added []int64, err error) {
	stamped = slices.Clone(updates)
	for i, update := range updates {
		if update.Action() != table.UpdateAddSnapshot {
			continue
		}
		if a.Principal == "" || a.StatementID == "" || a.Operation == "" || a.Via == "" {
			return nil, nil, errors.New("catalog: a snapshot needs a principal, a statement, an operation and a door")
		}
		snapshot, err := addedSnapshot(update)
		if err != nil {
			return nil, nil, err
		}
		snapshot.Summary.Properties = a.summary(snapshot.Summary.Properties)
		stamped[i] = table.NewAddSnapshotUpdate(snapshot)
		added = append(added, snapshot.SnapshotID)
	}
	return stamped, added, nil
}

// addedSnapshot copies the snapshot out of an update through its REST form, as its type is not exported.
func addedSnapshot(update table.Update) (*table.Snapshot, error) {
	var decoded struct {
		Snapshot *table.Snapshot `json:"snapshot"`
	}
	encoded, err := json.Marshal(update)
	if err == nil {
		err = json.Unmarshal(encoded, &decoded)
	}
	if err != nil {
		return nil, fmt.Errorf("catalog: read an added snapshot: %w", err)
	}
	if decoded.Snapshot == nil || decoded.Snapshot.Summary == nil {
		return nil, errors.New("catalog: an added snapshot needs a summary")
	}
	return decoded.Snapshot, nil
}

func (a Attribution) summary(given iceberg.Properties) iceberg.Properties {
	summary := iceberg.Properties{
		PrincipalKey: a.Principal, StatementIDKey: a.StatementID, operationKey: a.Operation, viaKey: a.Via,
		sourcesKey: strings.Join(a.Sources, ","), connectionKey: a.Connection, tagsKey: a.Tags,
	}
	maps.DeleteFunc(summary, func(_, value string) bool { return value == "" })
	for key, value := range given {
		if !strings.HasPrefix(strings.ToLower(key), reservedPrefix) {
			summary[key] = value
		}
	}
	return summary
}

// checkAllStamped catches an update that adds a snapshot under another action's name.
func checkAllStamped(before, after table.Metadata, stamped []int64) error {
	for _, snapshot := range after.Snapshots() {
		if !slices.Contains(stamped, snapshot.SnapshotID) && before.SnapshotByID(snapshot.SnapshotID) == nil {
			return fmt.Errorf("catalog: snapshot %d was added without attribution", snapshot.SnapshotID)
		}
	}
	return nil
}
