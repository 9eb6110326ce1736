package lookup

import (
	"cmp"
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/gen/ops"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/history"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
)

// A cursor is one of these letters and an entry's id.
const (
	olderThan = "b"
	newerThan = "a"
)

// CursorBefore is the cursor that goes on with the changes older than one.
func CursorBefore(changeID int64) string { return olderThan + strconv.FormatInt(changeID, 10) }

// ListChanges reads history backwards or, with since, forwards.
func (Handlers) ListChanges(tx *operation.Tx, in ops.ListChangesInput) (*model.Changes, error) {
	filter, omitted, err := changeFilter(tx, in)
	if err != nil {
		return nil, err
	}
	direction, from, err := startOf(tx, in)
	if err != nil {
		return nil, err
	}
	read, countFrom := filter.Before, int64(0)
	if direction == newerThan {
		read, countFrom = filter.Since, from
	}
	entries, err := read(tx.SQL(), from, in.Limit+1)
	if err != nil {
		return nil, err
	}
	answer := &model.Changes{Omitted: omitted}
	for _, entry := range entries[:min(len(entries), int(in.Limit))] {
		change, err := describe(tx, entry)
		if err != nil {
			return nil, err
		}
		if tx.Agent() && filter.ChangeID == 0 && abridge(change) {
			answer.Hint = "Long values are cut. Ask with an entry's change_id to read them whole."
		}
		answer.Items, from = append(answer.Items, change), entry.ID
	}
	// A follower needs a cursor even when nothing more has happened yet.
	if len(entries) > int(in.Limit) || direction == newerThan {
		answer.NextCursor = new(direction + strconv.FormatInt(from, 10))
	}
	if in.Count {
		answer.Total = new(int64)
		*answer.Total, err = filter.Count(tx.SQL(), countFrom)
	}
	return answer, err
}

func changeFilter(tx *operation.Tx, in ops.ListChangesInput) (filter history.Filter, omitted []string, err error) {
	s := tx.Engine.Schema
	filter = history.Filter{
		WorkspaceID: tx.WorkspaceID(), Kind: kindName(s, in.Kind), User: in.User, Credential: in.Credential, From: in.From, To: in.To,
		RecordID: *cmp.Or(in.RecordID, new(int64)), ChangeID: *cmp.Or(in.ChangeID, new(int64)),
	}
	if filter.RecordID != 0 && filter.Kind == "" {
		return filter, nil, fault.Invalid("$.kind", "A record's id means nothing without its kind.", "Send kind too, such as task.")
	}
	filter.HiddenFamilies = slices.DeleteFunc(s.ScopeFamilies(), tx.Caller.CanRead)
	var kinds []string
	for _, r := range s.Resources {
		if kinds = append(kinds, r.Name); r.Raw && tx.Agent() {
			filter.HiddenKinds = append(filter.HiddenKinds, r.Name)
		}
		withheld := slices.ContainsFunc(r.Scopes, func(family string) bool { return !tx.Caller.CanRead(family) })
		if withheld && filter.Kind == "" || filter.Kind == r.Name && (withheld || !tx.CanRead(r.Name)) {
			omitted = append(omitted, r.Name)
		}
	}
	for _, kind := range accountKinds {
		kinds = append(kinds, kind.name)
		if withheld := kind.guard(tx, &filter); withheld && (filter.Kind == "" || filter.Kind == kind.name) {
			omitted = append(omitted, kind.name)
		}
	}
	if filter.Kind != "" && !slices.Contains(kinds, filter.Kind) {
		err = fault.Invalid("$.kind", "History has no kind "+fault.Quote(in.Kind)+".", "Use one of: "+strings.Join(kinds, ", ")+".").OneOf(kinds)
	}
	return filter, omitted, err
}

// accountKind is a kind in history that is no resource.
type accountKind struct {
	name string
	// seenWith is the operation that a caller must be allowed in order to see all of its entries.
	seenWith string
	// own lets others see the entries that they made themselves.
	own bool
}

var accountKinds = []accountKind{
	{name: "member", seenWith: "list_members"},
	{name: "workspace", seenWith: "list_members"},
	{name: "invitation", seenWith: "list_invitations"},
	{name: "integration", seenWith: "list_integrations"},
	{name: "grant", seenWith: "list_integrations", own: true},
}

// guard takes out of a filter what the caller may not see of the kind, and reports whether that is anything.
func (k accountKind) guard(tx *operation.Tx, filter *history.Filter) (withheld bool) {
	switch {
	case tx.Caller.Permit(tx.Engine.Schema.Operation(k.seenWith)) == nil:
		return false
	case k.own && tx.Caller.UserID != 0:
		filter.PrivateKinds, filter.Reader = append(filter.PrivateKinds, k.name), tx.Caller.User
	default:
		filter.HiddenKinds = append(filter.HiddenKinds, k.name)
	}
	return true
}

// startOf reads cursor or since, which is a cursor or a change's id.
func startOf(tx *operation.Tx, in ops.ListChangesInput) (direction string, id int64, err error) {
	start := cmp.Or(in.Cursor, in.Since)
	if start == "" {
		return olderThan, math.MaxInt64, nil
	}
	if changeID, err := strconv.ParseInt(start, 10, 64); err == nil && in.Cursor == "" {
		id, err = history.LastOf(tx.SQL(), tx.WorkspaceID(), changeID)
		return newerThan, id, err
	}
	direction = start[:1]
	id, err = strconv.ParseInt(start[1:], 10, 64)
	switch {
	case err == nil && (direction == newerThan || direction == olderThan && in.Since == ""):
		return direction, id, nil
	case in.Cursor == "":
		return "", 0, fault.New(fault.InvalidArgument, "since is neither a change_id nor a cursor that following changes gave out.",
			"Send 0 to start from the beginning, a change_id, or the last next_cursor. For a time, use from.").At("$.since")
	}
	return "", 0, operation.BrokenCursor()
}

func describe(tx *operation.Tx, e history.Entry) (*model.Change, error) {
	change := &model.Change{
		ChangeID: e.ChangeID, CreatedAt: e.CreatedAt, Operation: e.Operation, Via: e.Via, User: e.User, Credential: e.Credential,
		CredentialName: e.CredentialName, Kind: e.Kind, RecordID: e.RecordID, Title: e.Title, Action: e.Action,
	}
	stands, err := history.Stands(tx.SQL(), e)
	if !stands {
		change.RevertedBy = &e.RevertedBy
	}
	return change, cmp.Or(err, decode(e.Old, &change.Old), decode(e.New, &change.New))
}

func decode(values string, into *record.Values) error {
	if values == "" {
		return nil
	}
	return json.Unmarshal([]byte(values), into)
}

// RevertChanges undoes writes.
func (Handlers) RevertChanges(tx *operation.Tx, in ops.RevertChangesInput) (*model.Reverted, error) {
	const mostNamed = 50
	links, err := operation.Revert(tx, in.ChangeIDs)
	if err != nil {
		return nil, err
	}
	answer := &model.Reverted{RevertedChangeIDs: slices.Sorted(slices.Values(in.ChangeIDs)), RecordCount: int64(len(links))}
	slices.Reverse(answer.RevertedChangeIDs)
	for _, link := range links {
		if resource := tx.Engine.Schema.Resource(link.Kind); len(answer.Records) < mostNamed && (resource == nil || tx.CanRead(link.Kind)) {
			answer.Records = append(answer.Records, &model.RecordLink{Kind: link.Kind, ID: link.ID, Title: link.Title})
		}
	}
	return answer, nil
}
