package e2e

import (
	"slices"
	"testing"
)

func TestReloadingUnchangedRowsWritesNoDataFile(t *testing.T) {
	t.Parallel()
	for name, load := range map[string]string{
		"merge": `MERGE INTO balances t USING shop.public.balances s ON t.client = s.client
			WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *`,
		"on conflict": `INSERT INTO balances SELECT * FROM shop.public.balances
			ON CONFLICT (client) DO UPDATE SET balance = excluded.balance`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			const table = "CREATE TABLE balances (client text PRIMARY KEY, balance numeric(20,10))"
			s := openShop(t, table+"; INSERT INTO balances VALUES ('ana', 0.0123456789), ('bo', -12.5), ('cy', NULL)")
			s.admin.Exec(t, table)
			first := s.admin.Exec(t, load)
			files := filesUnder(t, s.gateway.DataDir, ".parquet")

			if second := s.admin.Exec(t, load); second.Tag != first.Tag {
				t.Errorf("the tag changed from %q to %q", first.Tag, second.Tag)
			}
			if now := filesUnder(t, s.gateway.DataDir, ".parquet"); len(files) == 0 || !slices.Equal(now, files) {
				t.Errorf("the files changed from %q to %q", files, now)
			}
			expectSameRows(t, "PyIceberg", s.admin.ReadIceberg(t, "balances").Rows, s.source.Exec(t, "SELECT * FROM balances").Rows)
		})
	}
}
