package bench

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/migrations"
)

// seeded returns a data folder, which fill makes unless an earlier run has. A folder is good for one
// day, since its dates are counted from today, and for one state of the sources that shape it.
func (b *bench) seeded(name string, sources fs.FS, fill func(dir string) error) (string, error) {
	hash := sha256.New()
	err := fs.WalkDir(sources, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(sources, path)
		hash.Write(content)
		return err
	})
	if err != nil {
		return "", err
	}
	kept := filepath.Join(b.Dir, "data", name)
	dir := filepath.Join(kept, fmt.Sprintf("%s-%d-%.6x", day(0), b.Seed, hash.Sum(nil)))
	if _, err := os.Stat(dir); err == nil {
		return dir, nil
	}
	log.Printf("seeding %s", name)
	fresh, err := os.MkdirTemp(b.scratch, "seed-")
	if err == nil {
		err = fill(fresh)
	}
	if err != nil {
		return "", fmt.Errorf("seed %s: %w", name, err)
	}
	return dir, errors.Join(os.RemoveAll(kept), os.MkdirAll(kept, 0o755), os.Rename(fresh, dir))
}

// seedOurs fills a database through a running server.
func (b *bench) seedOurs(name string, flags []string, fill func(*server) error) (string, error) {
	return b.seeded(name, migrations.FS, func(dir string) error {
		var key bytes.Buffer
		cmd := b.ours(dir, "key", "create", "--name", "Benchmark")
		cmd.Stdout = &key
		if err := errors.Join(run(b.ours(dir, "migrate")), run(cmd), os.WriteFile(filepath.Join(dir, tokenFile), key.Bytes(), 0o600)); err != nil {
			return err
		}
		s, err := b.serve(dir, flags...)
		if err != nil {
			return err
		}
		defer s.stop()
		return fill(s)
	})
}

// plain holds the records that the peers hold, and no others.
func (b *bench) plain(r *records) (string, error) {
	return b.seedOurs(fmt.Sprint("plain-", len(r.Tasks)), nil, func(s *server) error {
		return s.store(r, func(product) fields { return fields{} })
	})
}

type fields = map[string]any

// store creates the products, with any further fields, and their tasks.
func (s *server) store(r *records, further func(product) fields) error {
	const productsPerDirection = 100
	ids := map[any]int64{}
	for group := range slices.Chunk(r.Products, productsPerDirection) {
		direction, err := s.create("/directions", fields{"name": fmt.Sprint("Direction from ", group[0].ID)})
		if err != nil {
			return err
		}
		for _, p := range group {
			body := further(p)
			body["name"], body["slug"], body["direction_id"] = p.Name, p.Slug, direction
			if ids[p.ID], err = s.create("/products", body); err != nil {
				return err
			}
		}
	}
	for batch := range slices.Chunk(slices.Clone(r.Tasks), schema.MostItems) {
		for at, t := range batch {
			batch[at].ID, batch[at].ProductID = 0, ids[t.ProductID]
		}
		if _, err := s.create("/tasks/bulk-create", fields{"tasks": batch}); err != nil {
			return err
		}
	}
	return nil
}

func (s *server) create(path string, body fields) (int64, error) {
	answer, err := s.call(http.MethodPost, "/api/v1"+path, body)
	return gjson.GetBytes(answer, "id").Int(), err
}

// Each product has an app in each store, with this many days of figures: ten rows for each task.
const metricDays = 500

type appStore struct{ kind, platform, currency string }

// One store pays in a currency that is not the workspace's, so that half of the money needs converting.
var stores = []appStore{{"app-store", "iOS", "USD"}, {"google-play", "Android", "CHF"}}

// studio holds the sample studio, which the spec's examples need, and the records with apps and metrics.
func (b *bench) studio(size int) (string, error) {
	return b.seedOurs(fmt.Sprint("studio-", size), []string{"--demo"}, func(s *server) error {
		r, random := newRecords(b.Seed, size), rand.New(rand.NewPCG(b.Seed, 1))
		err := s.store(r, func(product) fields {
			return fields{
				"portfolio_status": pick(random, []string{"next", "core", "core", "maintain", "maintain", "frozen"}),
				"health_status":    pick(random, []string{"unknown", "healthy", "healthy", "watch", "at-risk"}), "owner": pick(random, owners),
			}
		})
		for _, store := range stores {
			if err == nil {
				err = b.storeMetrics(s, r.Products, store, random)
			}
		}
		for back := metricDays; back > 0 && err == nil; back-- {
			err = s.storeRate(day(-back), 1+random.Float64()/5)
		}
		return err
	})
}

func (s *server) storeRate(date string, rate float64) error {
	_, err := s.create("/exchange-rates", fields{"date": date, "base": stores[1].currency, "quote": stores[0].currency, "rate": rate})
	return err
}

func (b *bench) storeMetrics(s *server, products []product, store appStore, random *rand.Rand) error {
	source := "bench-" + store.kind
	if _, err := s.create("/sources", fields{"name": source, "slug": source, "kind": store.kind}); err != nil {
		return err
	}
	const productsPerFile = 250 // keeps a file under the limit on imports
	for group := range slices.Chunk(products, productsPerFile) {
		rows := []byte("mobile_app_slug,source_slug,date,installs,active_users,revenue,currency\n")
		for _, p := range group {
			app := p.Slug + "-" + store.kind
			if _, err := s.create("/apps", fields{"name": app, "slug": app, "product_slug": p.Slug, "platform": store.platform}); err != nil {
				return err
			}
			for back := metricDays; back > 0; back-- {
				rows = fmt.Appendf(rows, "%s,%s,%s,%d,%d,%.2f,%s\n",
					app, source, day(-back), random.IntN(500), random.IntN(5000), random.Float64()*200, store.currency)
			}
		}
		file := filepath.Join(b.scratch, "metrics.csv")
		if err := errors.Join(os.WriteFile(file, rows, 0o600), run(b.ours(s.dir, "import", "metrics", file))); err != nil {
			return err
		}
	}
	return nil
}
