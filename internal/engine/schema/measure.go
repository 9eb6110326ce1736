package schema

import "slices"

// Measure says how the daily figures in a field combine. Rules act on it; the engine only carries it.
type Measure struct {
	// Combine is Sum, Level or Average.
	Combine string `json:"combine"`
	// WeightedBy names the measures that weigh an Average, the preferred one first.
	WeightedBy []string `json:"weighted_by,omitempty"`
	// AddedBy names the kinds of supplier whose figures add to this measure, although they give no others.
	AddedBy []string `json:"added_by,omitempty"`
	// Occasional means that every day counts as reported, even outside the span of a supplier's figures.
	Occasional bool `json:"occasional,omitempty"`
}

// The ways in which figures combine.
const (
	Sum     = "sum"     // added up over subjects and over days
	Level   = "level"   // added up over subjects, and averaged over days
	Average = "average" // averaged over both
)

// Measures lists the resource's fields that hold daily figures.
func (r *Resource) Measures() []*Field {
	return slices.DeleteFunc(slices.Clone(r.Record.Fields), func(f *Field) bool { return f.Measure == nil })
}
