package operation

import (
	"cmp"
	"slices"
	"strings"

	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/lang"
	"github.com/project-apps/project-apps/internal/engine/naming"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/store"
)

// person is a member of the caller's workspace. The name may be empty.
type person struct{ Email, Name string }

func (p person) String() string {
	if p.Name == "" {
		return p.Email
	}
	return p.Name + " (" + p.Email + ")"
}

// roster is the workspace's members. A transaction reads it once, when it first needs it.
type roster struct {
	all []person
	// byKey has them under the personKey of their email and of their name. No name has an @, so none passes for an email.
	byKey map[string][]person
	// mostCommas is the most that any name has.
	mostCommas int
}

// personKey ignores letter case, and how the words and commas of a name are spaced.
func personKey(given string) string {
	return naming.Fold(strings.Join(strings.Fields(strings.ReplaceAll(given, ",", " , ")), " "))
}

const membersWithUsers = "members m JOIN users u ON u.id = m.user_id"

func (tx *Tx) members() (*roster, error) {
	if tx.roster != nil {
		return tx.roster, nil
	}
	all, err := Unchanging(tx, func(c *store.Conn) (all []person, err error) {
		query := c.ORM().Table(membersWithUsers).Select("u.email, m.name").Where("m.workspace_id = ?", tx.WorkspaceID())
		err = query.Order("m.id").Scan(&all).Error
		return all, err
	})
	if err != nil {
		return nil, err
	}
	r := &roster{all: all, byKey: map[string][]person{}}
	for _, p := range r.all {
		for _, key := range []string{personKey(p.Email), personKey(p.Name)} {
			if key != "" {
				r.byKey[key] = append(r.byKey[key], p)
			}
		}
		r.mostCommas = max(r.mostCommas, strings.Count(p.Name, ","))
	}
	tx.roster = r
	return r, nil
}

// MembersChanged makes the transaction read the members anew.
func (tx *Tx) MembersChanged() { tx.roster = nil }

// Member gives the email of the present member whom an email, a name or "me" stands for. Its refusal, placed at the
// path, is NotFound when there is no such member and ValidationFailed when it is unclear who is meant.
func (tx *Tx) Member(given, path string) (email string, err error) {
	if isWord(given, schema.Me) {
		if tx.Caller.UserID == 0 {
			return "", fault.Invalid(path, `This credential has no user, so "me" is nobody.`, "Give a member's email or name.")
		}
		return tx.Caller.User, nil
	}
	r, err := tx.members()
	if err != nil {
		return "", err
	}
	found := r.byKey[personKey(given)]
	// Two emails can differ only in letters that folding makes alike.
	if at := slices.IndexFunc(found, func(p person) bool { return p.Email == strings.ToLower(given) }); at >= 0 {
		return found[at].Email, nil
	}
	switch len(found) {
	case 1:
		return found[0].Email, nil
	case 0:
		problem := fault.New(fault.NotFound, lang.M("No member has the email or name %s.", fault.Quoted(given)), "Give a member's email or whole name, or me.")
		return "", tx.offer(problem.At(path), r.nearestFirst(given))
	}
	return "", tx.offer(fault.Invalid(path, lang.M("Several members have the name %s.", fault.Quoted(given)), "Give the email of the one you mean."), found)
}

func isWord(given, word string) bool {
	return strings.EqualFold(strings.TrimSpace(given), strings.TrimSpace(word))
}

// offer adds the choices to a refusal, if the caller may know who the members are.
func (tx *Tx) offer(problem *fault.Error, choices []person) *fault.Error {
	const mostOffered = 20
	if !tx.Caller.CanRead(schema.Membership) {
		problem.Hint += " Listing the choices needs the scope membership:read."
		return problem
	}
	shown := choices[:min(len(choices), mostOffered)]
	listed := strings.Join(record.Map(shown, person.String), "; ")
	if len(shown) < len(choices) {
		problem.Adding(lang.M("The nearest of %d choices: %s.", len(choices), listed))
		return problem
	}
	problem.Adding(lang.M("The choices: %s.", listed))
	return problem.OneOf(record.Map(shown, func(p person) string { return p.Email }))
}

// nearestFirst lists every member, starting with those whose name or email resembles what was given.
func (r *roster) nearestFirst(given string) []person {
	var spellings []string
	for _, p := range r.all {
		spellings = append(spellings, p.Name, p.Email)
	}
	const mostRanked = 10
	nearest := naming.Nearest(given, spellings, mostRanked)
	rank := func(p person) int {
		if at := slices.IndexFunc(nearest, func(near string) bool { return near == p.Name || near == p.Email }); at >= 0 {
			return at
		}
		return mostRanked
	}
	return slices.SortedStableFunc(slices.Values(r.all), func(a, b person) int { return cmp.Compare(rank(a), rank(b)) })
}
