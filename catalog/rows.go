package catalog

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"

	"github.com/headgatedb/headgate/internal/metastore"
)

// errDiverged means that a row was not as the state in memory has it.
var errDiverged = conflict("The metastore was changed by something other than this gateway.")

// storedRecord is the column record: the parts of an object that have no column of their own.
type storedRecord struct {
	*Object
	DecoySeed string `json:"decoy_seed,omitempty"`
}

// reload replaces the state in memory with the metastore's. No commit may run meanwhile.
func (c *Catalog) reload(ctx context.Context) error {
	s := newState()
	err := c.store.Query(ctx, s.scanObject,
		`SELECT workspace_id, id, parent_id, kind, name, owner_id, version, metadata_location, record FROM objects`)
	if err == nil {
		err = c.store.Query(ctx, s.scanGrant, `SELECT object_id, source_schema, source_table, grantee_id, privilege FROM grants`)
	}
	if err == nil {
		err = c.store.Query(ctx, s.scanMembership, `SELECT member_id, role_id FROM memberships`)
	}
	if err != nil {
		return err
	}
	c.latest.Store(s)
	c.stale = false
	return nil
}

func (s *state) scanObject(rows *sql.Rows) error {
	var encoded []byte
	o := &Object{}
	if err := rows.Scan(&o.Workspace, &o.ID, &o.Parent, &o.Kind, &o.Name, &o.Owner, &o.version, &o.Table.MetadataLocation, &encoded); err != nil {
		return err
	}
	record := storedRecord{Object: o}
	if err := json.Unmarshal(encoded, &record); err != nil {
		return fmt.Errorf("the record of %s %q is damaged: %w", o.Kind, o.Name, err)
	}
	o.decoySeed = record.DecoySeed
	s.objects.ReplaceOrInsert(o)
	s.names.ReplaceOrInsert(o)
	return nil
}

func (s *state) scanGrant(rows *sql.Rows) error {
	var g Grant
	if err := rows.Scan(&g.On.ID, &g.On.Schema, &g.On.Table, &g.Grantee, &g.Privilege); err != nil {
		return err
	}
	s.grants.ReplaceOrInsert(g)
	return nil
}

func (s *state) scanMembership(rows *sql.Rows) error {
	var m Membership
	if err := rows.Scan(&m.Member, &m.Role); err != nil {
		return err
	}
	s.memberships.ReplaceOrInsert(m)
	return nil
}

// write stores the difference between a draft and its base. Old rows go before new ones come, so
// that objects can swap names.
func (d *draft) write(tx *metastore.Tx) error {
	for _, write := range []func(*metastore.Tx) error{d.deleteObjects, d.insertObjects, d.insertDroppedTables, d.writeGrants, d.writeMemberships} {
		if err := write(tx); err != nil {
			return err
		}
	}
	return nil
}

// deleteObjects is the comparing half of the compare-and-swap on each record and table pointer.
func (d *draft) deleteObjects(tx *metastore.Tx) error {
	for id := range d.touchedObjects {
		old := d.base.get(id)
		if old == nil {
			continue
		}
		deleted, err := tx.Exec(`DELETE FROM objects WHERE id = $1 AND version = $2 AND metadata_location = $3`,
			id, old.version, old.Table.MetadataLocation)
		if err != nil {
			return err
		}
		if deleted != 1 {
			return errDiverged
		}
	}
	return nil
}

func (d *draft) insertObjects(tx *metastore.Tx) error {
	for id := range d.touchedObjects {
		o := d.get(id)
		if o == nil {
			continue
		}
		record, err := json.Marshal(storedRecord{Object: o, DecoySeed: o.decoySeed})
		if err != nil {
			return err
		}
		_, err = tx.Exec(`
			INSERT INTO objects (workspace_id, id, parent_id, kind, name, owner_id, version, metadata_location, record)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)`,
			o.Workspace, o.ID, o.Parent, o.Kind, o.Name, o.Owner, o.version, o.Table.MetadataLocation, string(record))
		if err != nil {
			return err
		}
	}
	return nil
}

func (d *draft) insertDroppedTables(tx *metastore.Tx) error {
	for _, o := range d.droppedTables {
		record, err := json.Marshal(storedRecord{Object: o})
		if err != nil {
			return err
		}
		_, err = tx.Exec(`
			INSERT INTO dropped_tables (workspace_id, id, parent_id, name, owner_id, dropped_at, metadata_location, record)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8)`,
			o.Workspace, o.ID, o.Parent, o.Name, o.Owner, now().UnixMicro(), o.Table.MetadataLocation, string(record))
		if err != nil {
			return err
		}
	}
	return nil
}

func (d *draft) writeGrants(tx *metastore.Tx) error {
	for g := range d.touchedGrants {
		statement := `DELETE FROM grants WHERE workspace_id = $1 AND object_id = $2 AND source_schema = $3 AND source_table = $4
			AND grantee_id = $5 AND privilege = $6`
		if d.grants.Has(g) {
			statement = `INSERT INTO grants (workspace_id, object_id, source_schema, source_table, grantee_id, privilege)
				VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING`
		}
		if _, err := tx.Exec(statement, d.workspace, g.On.ID, g.On.Schema, g.On.Table, g.Grantee, g.Privilege); err != nil {
			return err
		}
	}
	return nil
}

func (d *draft) writeMemberships(tx *metastore.Tx) error {
	for m := range d.touchedMemberships {
		statement := `DELETE FROM memberships WHERE workspace_id = $1 AND member_id = $2 AND role_id = $3`
		if d.memberships.Has(m) {
			statement = `INSERT INTO memberships (workspace_id, member_id, role_id) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`
		}
		if _, err := tx.Exec(statement, d.workspace, m.Member, m.Role); err != nil {
			return err
		}
	}
	return nil
}
