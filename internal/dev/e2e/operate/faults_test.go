//go:build faults && unix

package operate_test

import (
	"fmt"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/project-apps/project-apps/internal/dev/pgcluster"
	"github.com/project-apps/project-apps/internal/dev/testbed"
	"github.com/project-apps/project-apps/internal/engine/store"
)

// onOwnCluster makes an installation on a PostgreSQL that the test may stop.
func onOwnCluster(t *testing.T) (*testbed.Instance, *pgcluster.Cluster) {
	cluster, err := pgcluster.New(t.Context())
	must(t, err)
	t.Cleanup(func() { must(t, cluster.Close()) })
	return &testbed.Instance{T: t, Config: store.Config{DataDir: t.TempDir(), URL: cluster.URL}}, cluster
}

func TestFaultsFiftyKills(t *testing.T) { killRounds(t, 50) }

func TestFaultsBackupMovesToPostgreSQLAndBack(t *testing.T) {
	postgres, _ := onOwnCluster(t)
	carryThrough(t, onSQLite(t, t.TempDir()), postgres, onSQLite(t, t.TempDir()))
}

// balancer is a careful client of several replicas: it sends a request to the next one until it is answered.
type balancer struct {
	t             *testing.T
	replicas      []testbed.Client
	turn, retries atomic.Int64
	// lossy throws away some answers to writes that did happen, which a kill does only by chance.
	lossy bool
}

func (b *balancer) send(c call) reply {
	for attempt := 0; b.t.Context().Err() == nil; attempt++ {
		turn := b.turn.Add(1)
		r := c.to(b.replicas[turn%int64(len(b.replicas))])
		switch {
		case r.status == http.StatusNotFound && c.method == http.MethodDelete && attempt > 0:
			return reply{status: http.StatusOK} // an earlier attempt deleted it
		case r.status != 0 && r.status != http.StatusServiceUnavailable && (!b.lossy || turn%7 != 0):
			return r
		}
		b.retries.Add(1)
		time.Sleep(10 * time.Millisecond)
	}
	return reply{}
}

func TestFaultsReplicasSurviveAKillAndADatabaseCrash(t *testing.T) {
	i, cluster := onOwnCluster(t)
	servers := []*testbed.Server{i.Serve(), i.Serve(), i.Serve()}
	replicas := []testbed.Client{servers[0].Client, servers[1].Client, servers[2].Client}
	writes, reads := &balancer{t: t, replicas: replicas, lossy: true}, &balancer{t: t, replicas: replicas}

	var followed []string
	var writesEnded atomic.Bool
	var follower sync.WaitGroup
	t.Cleanup(follower.Wait)
	follower.Go(func() {
		for cursor := "0"; ; time.Sleep(2 * time.Millisecond) {
			last := writesEnded.Load()
			page := reads.send(call{method: http.MethodGet, path: taskHistory + "&limit=200&since=" + cursor})
			if page.status != http.StatusOK {
				t.Errorf("following the history: %d %s", page.status, page.body)
				return
			}
			changes := page.body.Get("items").Array()
			if followed, cursor = append(followed, namesOf(changes)...), page.body.Get("nextCursor").String(); last && len(changes) == 0 {
				return
			}
		}
	})
	l := newLedger(t)
	stop := l.start(writes.send)
	l.awaitMore(300)
	servers[0].Kill()
	l.awaitMore(300)
	for range 3 {
		cluster.Crash()
		servers[1].Do(http.MethodGet, "/healthz", nil).OK()
		servers[1].Do(http.MethodGet, "/readyz", nil).Refused("InternalError", "database does not answer")
		must(t, cluster.Start(t.Context()))
		l.awaitMore(200)
	}
	stop()
	writesEnded.Store(true)
	follower.Wait()

	for title, states := range l.states {
		if len(states) != 1 {
			t.Errorf("the write of %q was never acknowledged", title)
		}
	}
	for _, s := range servers[1:] {
		s.Do(http.MethodGet, "/readyz", nil).OK()
	}
	l.verify(servers[1].Client)
	history := namesOf(everyItem(servers[2].Client, taskHistory, "since", "0"))
	if !slices.Equal(followed, history) {
		t.Errorf("the cursor saw %d entries, which are not the history's %d", len(followed), len(history))
	}
	t.Logf("%d writes, %d retries, %d entries followed", l.acks.Load(), writes.retries.Load(), len(followed))
}

func namesOf(changes []gjson.Result) (names []string) {
	for _, change := range changes {
		names = append(names, fmt.Sprint(change.Get("changeId"), " ", change.Get("action"), " ", change.Get("recordId")))
	}
	return names
}

func TestFaultsLockedDatabase(t *testing.T) {
	postgres, _ := onOwnCluster(t)
	t.Run("sqlite", func(t *testing.T) { t.Parallel(); lockOut(t, onSQLite(t, t.TempDir())) })
	t.Run("postgres", func(t *testing.T) { t.Parallel(); lockOut(t, &testbed.Instance{T: t, Config: postgres.Config}) })
}

// lockOut holds the workspace's write lock from this process for longer than the server waits.
func lockOut(t *testing.T, i *testbed.Instance) {
	s := i.Serve()
	s.REST(http.MethodPost, "/tasks", `{"title":"Before"}`).OK()
	db, held, release := openStore(t, i), make(chan struct{}), make(chan struct{})
	var holder, command sync.WaitGroup
	holder.Go(func() {
		if err := db.Write(t.Context(), 1, func(*store.Conn) error { close(held); <-release; return nil }); err != nil {
			t.Error(err)
		}
	})
	unlock := sync.OnceFunc(func() { command.Wait(); close(release); holder.Wait() })
	defer unlock()
	<-held

	s.REST(http.MethodGet, "/tasks", nil).OK().Want("items.#", 1)
	saveBackup(t, i)
	command.Go(func() { wantFailure(t, i, "locked by another process", "key", "create", "--name", "During") })
	retry := func() testbed.Answer {
		return s.REST(http.MethodPost, "/tasks", `{"title":"During"}`, "Idempotency-Key", "during")
	}
	refused := retry().Refused("InternalError", "locked by another process")
	if refused.Status != http.StatusServiceUnavailable || refused.Header.Get("Retry-After") == "" {
		t.Errorf("the status is %d, with the headers %v", refused.Status, refused.Header)
	}
	awaitOutput(t, s, `cause=.*request_id=`+refused.Header.Get("X-Request-Id"))
	unlock()
	retry().OK()
	s.REST(http.MethodGet, "/tasks", nil).OK().Want("items.#.title", []string{"During", "Before"})
}
