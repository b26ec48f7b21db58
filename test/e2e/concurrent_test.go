package e2e

import (
	"fmt"
	"slices"
	"sync"
	"testing"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/test/harness"
)

const (
	writers = 6
	rounds  = 5
)

// race has every writer add one to a shared counter and to its own, in each round, and checks the sums.
func race(t *testing.T, run func(s *harness.Session, merge string) error) {
	t.Parallel()
	gateway := harness.StartGateway(t)
	admin := gateway.Admin(t)
	admin.Exec(t, "CREATE TABLE counters (id int PRIMARY KEY, n int NOT NULL)")

	want := []string{fmt.Sprintf("0 | %d", writers*rounds)}
	var running sync.WaitGroup
	for id := 1; id <= writers; id++ {
		want = append(want, fmt.Sprintf("%d | %d", id, rounds))
		session := gateway.Admin(t)
		merge := fmt.Sprintf(`MERGE INTO counters t USING (VALUES (0), (%d)) s(id) ON t.id = s.id
			WHEN MATCHED THEN UPDATE SET n = t.n + 1 WHEN NOT MATCHED THEN INSERT VALUES (s.id, 1)`, id)
		running.Go(func() {
			for range rounds {
				if err := run(session, merge); err != nil {
					t.Errorf("writer %d: %s", id, harness.DescribeError(err))
				}
			}
		})
	}
	running.Wait()

	admin.Expect(t, "SELECT * FROM counters ORDER BY id", want...)
	if got := harness.SortedLines(admin.ReadIceberg(t, "counters").Rows); !slices.Equal(got, want) {
		t.Errorf("PyIceberg reads %q, want %q", got, want)
	}
}

func TestConcurrentMergesQueueAndLoseNoUpdate(t *testing.T) {
	race(t, func(s *harness.Session, merge string) error {
		_, err := s.Try(merge)
		return err
	})
}

func TestConcurrentTransactionsCommitOrAskForARetry(t *testing.T) {
	race(t, func(s *harness.Session, merge string) error {
		for {
			_, err := s.Try("BEGIN; " + merge + "; COMMIT")
			if harness.SQLState(err) != pgerrcode.SerializationFailure {
				return err
			}
			if _, err := s.Try("ROLLBACK"); err != nil {
				return err
			}
		}
	})
}

func TestConcurrentCreatesHaveOneWinner(t *testing.T) {
	t.Parallel()
	gateway := harness.StartGateway(t)
	var outcomes []<-chan error
	for id := range writers {
		outcomes = append(outcomes, gateway.Admin(t).Background(fmt.Sprintf("CREATE TABLE prize AS SELECT %d AS winner", id)))
	}
	var winners []string
	for id, outcome := range outcomes {
		switch err := <-outcome; {
		case err == nil:
			winners = append(winners, fmt.Sprint(id))
		case harness.SQLState(err) != pgerrcode.DuplicateTable && harness.SQLState(err) != pgerrcode.SerializationFailure:
			t.Errorf("writer %d: %s", id, harness.DescribeError(err))
		}
	}
	gateway.Admin(t).Expect(t, "SELECT winner FROM prize", winners...)
}
