package demo

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	_ "github.com/mattn/go-sqlite3" // The shop's own application writes through this driver.
)

const shopSchema = `
CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT NOT NULL, country TEXT NOT NULL);
INSERT INTO customers VALUES (1, 'Amara', 'NG'), (2, 'Björn', 'SE'), (3, 'Chen', 'SG'), (4, 'Dolores', 'ES');

CREATE TABLE orders (
  id INTEGER PRIMARY KEY,
  customer_id INTEGER NOT NULL REFERENCES customers,
  status TEXT NOT NULL,
  total DECIMAL(10,2) NOT NULL,
  placed_on DATE NOT NULL
);
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 10000)
INSERT INTO orders
SELECT i, i % 4 + 1, CASE i % 3 WHEN 0 THEN 'shipped' ELSE 'open' END, (500 + i * 7919 % 20000) / 100.0,
       date('2026-01-01', '+' || (i / 30) || ' days')
FROM n;`

// CreateShop writes the sample source, a SQLite database of customers and their orders.
func CreateShop(ctx context.Context, path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return changeShop(ctx, path, shopSchema)
}

func changeShop(ctx context.Context, path, statements string) error {
	db, err := sql.Open("sqlite3", path)
	if err == nil {
		_, err = db.ExecContext(ctx, statements)
		err = errors.Join(err, db.Close())
	}
	if err != nil {
		return fmt.Errorf("write the sample shop: %w", err)
	}
	return nil
}
