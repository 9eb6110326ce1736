package bench

import (
	"cmp"
	"errors"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/project-apps/project-apps/internal/engine/fault"
)

const sweepSamples = 3

// finding is one call through one interface, with its time at each size.
type finding struct {
	via, call string
	times     map[int]time.Duration
	// refusal is the code that the call was refused with, as deleting a record in use is.
	refusal string
}

type sweep struct {
	*bench
	*server
	session *stdio
	size    int
	// outside stands in for every other host, which no call may reach. It gives exchange rates, tells of deliveries, and refuses the rest.
	outside   *httptest.Server
	delivered chan struct{}
	// written is true once a write has been committed to the server's data.
	written  bool
	findings []*finding
	failures []error
}

func (b *bench) sweepAll() error {
	if !b.wants("sweep") {
		return nil
	}
	s, sizes := &sweep{bench: b, delivered: make(chan struct{}, 1)}, b.sizes(100, largest)
	s.outside = httptest.NewServer(http.HandlerFunc(s.receive))
	defer s.outside.Close()
	for _, s.size = range sizes {
		log.Printf("sweep at %d tasks", s.size)
		for _, part := range []func() error{s.operations, s.following, s.incoming, s.credentials, s.documents, s.console, s.commands} {
			err := s.startAfresh()
			if err == nil {
				err = errors.Join(part(), s.end())
			}
			if err != nil {
				return err
			}
		}
	}
	s.report(sizes)
	return errors.Join(s.failures...)
}

const receiverPath = "/deliveries"

func (s *sweep) receive(w http.ResponseWriter, r *http.Request) {
	if strings.HasPrefix(r.URL.Path, "/www.ecb.europa.eu/") {
		writeRates(w)
		return
	}
	if r.URL.Path != receiverPath {
		w.WriteHeader(http.StatusForbidden)
		return
	}
	select {
	case s.delivered <- struct{}{}:
	default:
	}
}

// startAfresh starts a server, and a stdio session beside it, on a new copy of the studio.
func (s *sweep) startAfresh() error {
	seeded, err := s.studio(s.size)
	if err = errors.Join(err, s.end()); err != nil {
		return err
	}
	if s.server, err = s.serveCopy(seeded, relayFlag, s.outside.URL, "--outbound-allow", "127.0.0.1"); err != nil {
		return err
	}
	s.written = false
	s.session, err = s.startStdio(s.server)
	return err
}

func (s *sweep) end() (err error) {
	if s.session != nil {
		err = s.session.close()
	}
	if s.server != nil {
		s.discard()
	}
	s.server, s.session = nil, nil
	return err
}

// time notes the median of a few calls. A call that fails is reported once the rest have been timed.
func (s *sweep) time(via, call string, samples int, work func() (refusal string, err error)) {
	at := slices.IndexFunc(s.findings, func(f *finding) bool { return f.via == via && f.call == call })
	if at < 0 {
		at, s.findings = len(s.findings), append(s.findings, &finding{via: via, call: call, times: map[int]time.Duration{}})
	}
	f := s.findings[at]
	durations, err := timed(samples, func() (err error) { f.refusal, err = work(); return err })
	if err == nil && f.refusal == string(fault.InternalError) {
		err = errors.New(f.refusal)
	}
	if err != nil {
		s.failures = append(s.failures, fmt.Errorf("%s, %s, at %d tasks: %w", via, call, s.size, err))
		return
	}
	f.times[s.size] = median(durations)
}

// report prints the slowest calls, and keeps them all in a file.
func (s *sweep) report(sizes []int) {
	slices.SortStableFunc(s.findings, func(a, b *finding) int {
		return cmp.Compare(b.times[slices.Max(sizes)], a.times[slices.Max(sizes)])
	})
	header := []string{"Call", "Through"}
	for _, size := range sizes {
		header = append(header, whole(size)+" tasks")
	}
	var rows [][]string
	for _, f := range s.findings {
		row := []string{f.call, f.via}
		if f.refusal != "" {
			row[0] += ", refused: " + f.refusal
		}
		for _, size := range sizes {
			if took, timed := f.times[size]; timed {
				row = append(row, millis(took))
			} else {
				row = append(row, "")
			}
		}
		rows = append(rows, row)
	}
	s.printf("\nThe slowest of %d calls:\n", len(rows))
	s.table(header, rows[:max(0, min(s.Worst, len(rows)))])

	var all strings.Builder
	(&bench{out: &all}).table(header, rows)
	file := filepath.Join(s.Dir, "sweep.md")
	log.Printf("every call is in %s", file)
	if err := os.WriteFile(file, []byte(all.String()), 0o644); err != nil {
		s.failures = append(s.failures, err)
	}
}
