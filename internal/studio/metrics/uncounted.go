package metrics

import (
	"fmt"
	"slices"
	"strings"

	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/studio/figures"
	"github.com/project-apps/project-apps/internal/studio/measure"
)

func noteWritten(written *figures.Written, k key, given measureSet) {
	for m := range given.all() {
		written.Add(k.Source, k.Subject, k.Day, m)
	}
}

// omission is the measures that one source has stored in vain, for one reason and over the same days.
type omission struct {
	figures.Uncounted
	measures measureSet
}

func (o omission) includes(u figures.Uncounted) bool {
	sameCause := o.Because == nil && u.Because == nil || o.Because != nil && u.Because != nil && o.Because.ID == u.Because.ID
	return sameCause && o.Source.ID == u.Source.ID && o.Period == u.Period
}

// notCounted says which of the written figures do not count, and which others they keep from counting. It is "" if all count.
func notCounted(tx *operation.Tx, written *figures.Written) (string, error) {
	const mostNamed = 5
	found, err := written.NotCounted(tx)
	if err != nil || len(found) == 0 {
		return "", err
	}
	var omissions []omission
	var advice []string
	for _, u := range found {
		if at := slices.IndexFunc(omissions, func(o omission) bool { return o.includes(u) }); at >= 0 {
			omissions[at].measures |= only(u.Measure)
			omissions[at].Figures += u.Figures
		} else {
			omissions = append(omissions, omission{u, only(u.Measure)})
		}
		if sentence := howToAdd(u); sentence != "" && !slices.Contains(advice, sentence) {
			advice = append(advice, sentence)
		}
	}
	var clauses []string
	for _, o := range omissions[:min(len(omissions), mostNamed)] {
		clauses = append(clauses, o.String())
	}
	if len(omissions) > mostNamed {
		clauses = append(clauses, fmt.Sprintf("and %d more such cases", len(omissions)-mostNamed))
	}
	return "Stored but not counted: " + strings.Join(clauses, "; ") + "." + strings.Join(advice, ""), nil
}

func (o omission) String() string {
	when, days := fmt.Sprintf("on %s", o.Period.From.Date()), "that day"
	if o.Period.Length() > 1 {
		when, days = fmt.Sprintf("from %s to %s", o.Period.From.Date(), o.Period.To.Date()), "those days"
	}
	names := o.measures.names()
	if o.Figures > len(names) {
		when += fmt.Sprintf(" (%d figures)", o.Figures)
	}
	var reason string
	switch {
	case o.Because == nil:
		given := allMeasures.where(func(m measure.Measure) bool { return figures.Gives(o.Source.Kind, m) })
		reason = fmt.Sprintf("a source of the kind %s gives only %s", o.Source.Kind, strings.Join(given.names(), ", "))
	case o.Because.ID == o.Source.ID:
		reason = "the product's own row stands in for its apps' rows"
	default:
		reason = fmt.Sprintf("the source %s has %s", o.Because.Slug, days)
	}
	return fmt.Sprintf("%s of the source %s %s, because %s", strings.Join(names, ", "), o.Source.Slug, when, reason)
}

// howToAdd advises the sender of money that was entered by hand, which is likely to be on top of what a store reported.
func howToAdd(u figures.Uncounted) string {
	adding := measure.All[u.Measure].Measure.AddedBy
	if u.Source.Kind != model.SourceKindManual || u.Because == nil || u.Because.ID == u.Source.ID || len(adding) == 0 {
		return ""
	}
	if slices.Contains(adding, model.SourceKindDirect) {
		return fmt.Sprintf(" To add %s such as a sponsorship or web payments, use a source of the kind %s.", u.Measure, model.SourceKindDirect)
	}
	return fmt.Sprintf(" To add %s, use a source of the kind %s.", u.Measure, strings.Join(adding, " or "))
}
