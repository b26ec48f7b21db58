package e2e

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgerrcode"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/headgatedb/headgate/internal/testpeer"
	"github.com/headgatedb/headgate/test/harness"
)

// The sessions that a scenario has without connecting, beside harness.Admin.
const (
	postgresSession = "postgres"
	sqliteSession   = "sqlite"
)

// A stage is the gateway, the sources and the sessions of one run of a scenario.
type stage struct {
	t       *testing.T
	send    protocol
	gateway *harness.Gateway
	// files is the gateway's --allow-path.
	files    string
	source   *testpeer.Database
	sessions map[string]*harness.Session
	current  string
	// oracle is an empty PostgreSQL database that, while compare is set, must answer as the gateway does.
	oracle  *harness.Session
	compare bool
	masks   []mask
}

// A mask replaces output that differs from run to run.
type mask struct {
	pattern     *regexp.Regexp
	replacement string
}

type protocol func(s *harness.Session, sql string) (harness.Result, error)

func simpleProtocol(s *harness.Session, sql string) (harness.Result, error) { return s.Try(sql) }

func extendedProtocol(s *harness.Session, sql string) (harness.Result, error) {
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	defer cancel()
	if _, err := s.Conn.PgConn().Prepare(ctx, "", sql, nil); err != nil {
		return harness.Result{}, err
	}
	return harness.ReadResult(s.Conn.PgConn().ExecPrepared(ctx, "", nil, nil, nil))
}

func newStage(t *testing.T, send protocol) *stage {
	s := &stage{t: t, send: send, files: t.TempDir(), sessions: map[string]*harness.Session{}, current: harness.Admin}
	s.gateway = harness.StartGateway(t, "--allow-path", s.files, "--progress-interval", "1h")
	s.addMask(regexp.QuoteMeta(s.files), "$${files}")
	s.addMask(regexp.QuoteMeta(s.gateway.DataDir), "$${data_dir}")
	return s
}

func (s *stage) addMask(pattern, replacement string) {
	compiled, err := regexp.Compile(pattern)
	harness.Check(s.t, err)
	s.masks = append(s.masks, mask{compiled, replacement})
}

func (s *stage) postgres() *testpeer.Database {
	if s.source == nil {
		s.source = testpeer.SharedPostgres(s.t).NewDatabase(s.t)
		s.addMask(`\b`+s.source.Name+`\b`, "$${pg_database}")
		s.addMask(fmt.Sprintf(`(:|port\W{1,4})%d\b`, s.source.Server.Port), "${1}$${pg_port}")
	}
	return s.source
}

func (s *stage) sqlitePath() string { return filepath.Join(s.files, "lite.db") }

func (s *stage) session(name string) *harness.Session {
	if s.sessions[name] == nil {
		switch name {
		case harness.Admin:
			s.sessions[name] = s.gateway.Admin(s.t)
		case postgresSession:
			s.sessions[name] = harness.Connect(s.t, s.postgres().URL())
		default:
			s.t.Fatalf(`no session is called %s: open it with \connect`, name)
		}
	}
	return s.sessions[name]
}

var variable = regexp.MustCompile(`\$\{\w+\}`)

func (s *stage) expand(name string) string {
	switch name {
	case "${admin_password}":
		return harness.AdminPassword
	case "${data_dir}":
		return s.gateway.DataDir
	case "${files}":
		return s.files
	case "${pg_database}":
		return s.postgres().Name
	case "${pg_password}":
		return s.postgres().Server.Password
	case "${pg_port}":
		return strconv.Itoa(s.postgres().Server.Port)
	}
	s.t.Fatalf("there is no variable %s", name)
	return ""
}

// perform runs a step and returns its output.
func (s *stage) perform(path string, st step) (lines []string) {
	where := fmt.Sprintf("%s:%d", path, st.line)
	var output []string
	switch text := variable.ReplaceAllStringFunc(st.text(), s.expand); {
	case strings.HasPrefix(text, `\`):
		output = s.direct(where, strings.Fields(text))
	case s.current == sqliteSession:
		execSQLite(s.t, s.sqlitePath(), text)
	case s.current == postgresSession:
		if result := s.session(s.current).Exec(s.t, text); result.Columns != nil {
			output = printResult(text, result)
		}
	default:
		output = s.ask(where, text)
	}
	for _, text := range output {
		for _, m := range s.masks {
			text = m.pattern.ReplaceAllString(text, m.replacement)
		}
		for line := range strings.SplitSeq(text, "\n") {
			// Editors strip spaces from the ends of lines.
			if strings.HasSuffix(line, " ") {
				line += "$"
			}
			lines = append(lines, line)
		}
	}
	return lines
}

// ask sends a statement to the gateway.
func (s *stage) ask(where, sql string) (output []string) {
	session := s.session(s.current)
	result, err := s.send(session, sql)
	if err != nil && harness.SQLState(err) == "" {
		s.t.Fatalf("%s: %v", where, err)
	}
	if harness.SQLState(err) == pgerrcode.InternalError {
		s.t.Errorf("%s: no scenario may expect an internal error: %v", where, err)
	}
	if s.compare {
		theirs, theirErr := s.send(s.oracle, sql)
		if got, want := verdict(sql, result, err), verdict(sql, theirs, theirErr); got != want {
			s.t.Errorf("%s\n%s\nHeadgate:\n%s\n%v\nPostgreSQL:\n%s\n%v", where, sql, got, err, want, theirErr)
		}
	}
	for _, notice := range session.TakeNotices() {
		output = append(output, strings.Replace(harness.DescribeError((*pgconn.PgError)(notice)), " 00000:", ":", 1))
	}
	if err != nil {
		return append(output, harness.DescribeError(err))
	}
	return append(output, printResult(sql, result)...)
}

// verdict is the part of an answer in which Headgate and PostgreSQL must agree.
func verdict(sql string, result harness.Result, err error) string {
	if err != nil {
		return "SQLSTATE " + harness.SQLState(err)
	}
	return strings.Join(printResult(sql, result), "\n")
}

var (
	query   = regexp.MustCompile(`(?i)^[\s(]*(SELECT|WITH|TABLE|INSERT|UPDATE|DELETE|MERGE)\b`)
	orderBy = regexp.MustCompile(`(?i)\bORDER\s+BY\b`)
)

// printResult sorts the rows of a query that asks for no order.
func printResult(sql string, result harness.Result) []string {
	if result.Columns == nil {
		return []string{result.Tag}
	}
	rows := harness.Lines(result.Rows)
	if query.MatchString(sql) && !orderBy.MatchString(sql) {
		slices.Sort(rows)
	}
	return slices.Concat([]string{strings.Join(result.Columns, " | ")}, rows, []string{result.Tag})
}
