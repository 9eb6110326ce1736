package operation

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gosimple/slug"

	"github.com/project-apps/project-apps/internal/engine/fieldtype"
	"github.com/project-apps/project-apps/internal/engine/naming"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
)

// slugMaker makes a free slug from a record's title.
type slugMaker struct{ reader }

var slugSeparators = regexp.MustCompile(`[^a-z0-9]+`)

func (m slugMaker) fill(r record.Record) error {
	const roomForSuffix = 20
	base := slugSeparators.ReplaceAllString(slug.Make(record.Text(r, m.TitleField)), "-")
	base = strings.Trim(base[:min(len(base), fieldtype.LongestSlug-roomForSuffix)], "-")
	if !fieldtype.IsSlug(base) {
		base = strings.Trim(naming.Kebab(m.Name)+"-"+base, "-")
	}
	for candidate := base; ; {
		if holder, err := m.byKey(candidate); err != nil {
			return err
		} else if holder == nil {
			return record.Set(r, schema.Slug, candidate)
		}
		suffix, err := m.nextSuffix(base)
		if err != nil {
			return err
		}
		candidate = base + "-" + strconv.Itoa(suffix)
	}
}

// nextSuffix starts from the first number that is free.
func (m slugMaker) nextSuffix(base string) (int, error) {
	key := m.Name + ":" + base
	if m.tx.slugSuffix[key] == 0 {
		var taken []string
		err := m.query().Where("slug > ? AND slug < ?", base+"-0", base+"-:").Order(schema.Slug).Pluck(schema.Slug, &taken).Error
		if err != nil {
			return 0, err
		}
		if m.tx.slugSuffix == nil {
			m.tx.slugSuffix = map[string]int{}
		}
		for found := true; found; {
			m.tx.slugSuffix[key]++
			_, found = slices.BinarySearch(taken, base+"-"+strconv.Itoa(m.tx.slugSuffix[key]+1))
		}
	}
	m.tx.slugSuffix[key]++
	return m.tx.slugSuffix[key], nil
}
