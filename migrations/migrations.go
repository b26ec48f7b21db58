// Package migrations embeds the metastore's schema as goose migrations, in SQL that SQLite and
// PostgreSQL both accept. Times are microseconds since 1970; binary values are base64 text.
package migrations

import "embed"

// Files holds the migrations. One that has been released is never edited.
//
//go:embed *.sql
var Files embed.FS
