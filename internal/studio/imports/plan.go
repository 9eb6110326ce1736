package imports

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"net/url"
	"slices"
	"strings"

	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/gen/ops"
	"github.com/project-apps/project-apps/internal/builtin/transfer"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/sheet"
	"github.com/project-apps/project-apps/internal/studio/files"
)

// The answers that hold for all of a plan's files.
const (
	// LikelyKind is the kind that a sheet is taken for, where it could be that.
	LikelyKind  = "kind"
	Encoding    = "encoding"
	DateOrder   = "date_order"
	DecimalMark = "decimal_mark"
)

// PastedName is what text is held under that came with no file.
const PastedName = "(pasted)"

// Plan is an import of files of any kinds, which a person guides. Its steps are one change.
type Plan struct {
	// Steps are in an order in which each finds the records of those before it.
	Steps []*Step
	// AlsoChanged counts what the steps' own counts do not.
	AlsoChanged []record.Effect
}

// Run imports uploads as the answers say, and stops at the first step that is refused or has an open question.
// Unless the plan IsReady, the caller must undo the transaction.
func Run(tx *operation.Tx, uploads []int64, answers url.Values) (*Plan, error) {
	var inputs []transfer.Input
	for _, id := range uploads {
		// Buyers' details are kept out of other kinds piece by piece, since a zip may have tasks beside earnings.
		name, content, err := files.OpenForImport(tx, id, kinds.Metric.String())
		if err != nil {
			return nil, err
		}
		if name == PastedName {
			name = "" // earnings are kept under their file's name, and all pasted ones would replace each other
		}
		inputs = append(inputs, transfer.Input{Name: name, Content: content})
	}
	reading := sheet.Options{Encoding: answers.Get(Encoding), DateOrder: answers.Get(DateOrder), DecimalMark: answers.Get(DecimalMark)}
	if !slices.Contains([]string{"", sheet.DayFirst, sheet.MonthFirst}, reading.DateOrder) {
		reading.DateOrder = ""
	}
	if !slices.Contains([]string{"", sheet.Point, sheet.Comma}, reading.DecimalMark) {
		reading.DecimalMark = ""
	}
	pieces, err := Formats.Survey(tx, inputs, reading)
	if err != nil {
		return nil, err
	}
	plan := &Plan{Steps: stepsOf(tx.Engine.Schema, inputs, pieces, answers)}
	if !slices.ContainsFunc(plan.Steps, func(s *Step) bool { return s.Kind != nil && !s.IsOf(kinds.Metric) }) {
		tx.Operation = ops.ImportMetrics // which is what history calls the change
	}
	made := drafts{}
	for _, step := range plan.Steps {
		if step.Kind == nil {
			continue
		}
		if err := step.run(tx, reading); err != nil || step.Counts == nil {
			return plan, err
		}
		if step.Made, err = made.since(tx, step.Kind); err != nil {
			return nil, err
		}
	}
	plan.AlsoChanged, err = tx.AlsoChanged()
	return plan, err
}

// IsReady reports whether something was imported, and nothing is left to settle.
func (p *Plan) IsReady() bool {
	return slices.ContainsFunc(p.Steps, func(s *Step) bool { return s.Counts != nil }) &&
		!slices.ContainsFunc(p.Steps, func(s *Step) bool { return s.Counts == nil && !s.IsLeftOut })
}

// stepsOf gathers the stores' reports into one step, the trackers' exports into another, and sheets by their columns.
func stepsOf(s *schema.Schema, inputs []transfer.Input, pieces [][]transfer.Piece, answers url.Values) (steps []*Step) {
	byKey := map[string]*Step{}
	for i, input := range inputs {
		for at, piece := range pieces[i] {
			if piece.IsHidden {
				continue
			}
			if piece.Problem == nil && piece.Format == "" && files.NamesBuyers(piece.Header) {
				piece.Problem = fault.New(fault.ValidationFailed, "This report has buyers' details, and is not one that can be imported.",
					"Import the stores' reports as they were downloaded.")
			}
			key := keyOf(piece)
			if byKey[key] == nil {
				byKey[key] = &Step{key: key, answers: answers}
				steps = append(steps, byKey[key])
			}
			byKey[key].add(piece, input, i, at, len(pieces[i]))
		}
	}
	for _, step := range steps {
		step.settleKind(s, len(steps) > 1)
	}
	slices.SortStableFunc(steps, func(a, b *Step) int { return cmp.Compare(rankOf(a.Kind), rankOf(b.Kind)) })
	return steps
}

// keyOf names a piece's step in the same way in every run.
func keyOf(piece transfer.Piece) string {
	switch {
	case piece.Problem != nil:
		return digest(fault.From(piece.Problem).Message)
	case piece.Format != "":
		return piece.Kinds[0].Plural
	case len(piece.Kinds) > 0 && piece.Kinds[0].IsNamed:
		return digest(append([]string{piece.Kinds[0].Name}, piece.Header...)...)
	}
	return digest(piece.Header...)
}

func digest(texts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(texts, "\x00")))
	return hex.EncodeToString(sum[:5])
}

// rankOf puts a kind after all that it can refer to, and no kind last.
func rankOf(kind *schema.Resource) int {
	if kind == nil {
		return 1 << 30
	}
	reached := []*schema.Resource{kind}
	for i := 0; i < len(reached); i++ {
		for _, ref := range reached[i].Refs {
			if !slices.Contains(reached, ref.Target) {
				reached = append(reached, ref.Target)
			}
		}
	}
	return len(reached)
}

// Made names the records of one kind that a step created since its rows name them.
type Made struct {
	Kind  *schema.Resource
	Names []string
}

// drafts has, for each kind, the id of the last record that a dry run was seen to make. Those ids count down from -1.
type drafts map[*schema.Resource]int64

// since lists what a dry run has made since the last call, but for the step's own kind.
func (d drafts) since(tx *operation.Tx, own *schema.Resource) (made []Made, err error) {
	for _, kind := range tx.Engine.Schema.Resources {
		if !tx.DryRun || !kind.CSV || kind.Raw || kind.TitleField == "" {
			continue
		}
		found, err := targetsOf(tx, kind, "id < ?", d[kind])
		if err != nil {
			return nil, err
		}
		for _, target := range found {
			d[kind] = min(d[kind], target.ID)
		}
		if len(found) > 0 && kind != own {
			made = append(made, Made{kind, record.Map(found, func(t transfer.Target) string { return t.Title })})
		}
	}
	return made, nil
}

// targetsOf lists some of the workspace's records by name, with those that earlier steps have made.
func targetsOf(tx *operation.Tx, kind *schema.Resource, where string, args ...any) (found []transfer.Target, err error) {
	columns := `id, "` + kind.TitleField + `" AS title`
	if kind.HasSlug {
		columns += ", " + schema.Slug
	}
	err = tx.Records(kind.Name).Names().ORM().Table(kind.Table).Select(columns).Where("workspace_id = ?", tx.WorkspaceID()).Where(where, args...).Scan(&found).Error
	slices.SortFunc(found, func(a, b transfer.Target) int {
		return cmp.Or(cmp.Compare(strings.ToLower(a.Title), strings.ToLower(b.Title)), cmp.Compare(a.Slug, b.Slug))
	})
	return found, err
}
