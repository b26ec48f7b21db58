package demo

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/jackc/pgx/v5/pgconn"
)

func printResult(out io.Writer, result *pgconn.Result) {
	if len(result.FieldDescriptions) == 0 {
		fmt.Fprintln(out, result.CommandTag)
		return
	}
	names := make([]string, len(result.FieldDescriptions))
	for i, field := range result.FieldDescriptions {
		names[i] = field.Name
	}
	table := tabwriter.NewWriter(out, 0, 0, 1, ' ', 0)
	fmt.Fprintf(table, "  %s\n", strings.Join(names, "\t| "))
	for _, row := range result.Rows {
		fmt.Fprintf(table, "  %s\n", bytes.Join(row, []byte("\t| ")))
	}
	_ = table.Flush()
}

func printMessage(out io.Writer, message *pgconn.PgError) {
	fmt.Fprintf(out, "%s:  %s\n", message.Severity, message.Message)
	if message.Detail != "" {
		fmt.Fprintf(out, "DETAIL:  %s\n", message.Detail)
	}
	if message.Hint != "" {
		fmt.Fprintf(out, "HINT:  %s\n", message.Hint)
	}
}
