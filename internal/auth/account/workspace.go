package account

import (
	"cmp"
	"context"
	"database/sql"
	"regexp"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // so that a zone means the same on a host without a zone database
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/currency"

	"github.com/project-apps/project-apps/internal/engine/access"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/naming"
	"github.com/project-apps/project-apps/internal/engine/store"
)

// What an empty database starts with.
const (
	MainWorkspace = "main"
	FirstOwner    = "owner@localhost"
)

const workspaceColumns = "w.id, w.slug, w.name, w.timezone, w.currency"

func workspaceFields(w *access.Workspace) []any {
	return []any{&w.ID, &w.Slug, &w.Name, &w.Timezone, &w.Currency}
}

// Bootstrap gives an empty database its first workspace and owner. It leaves any other database alone.
func (s *Service) Bootstrap(ctx context.Context, seed Seed) error {
	var started bool
	check := func(c *store.Conn) error { return c.Row("SELECT EXISTS (SELECT 1 FROM workspaces)").Scan(&started) }
	if err := s.db.ReadOnce(ctx, check); err != nil || started {
		return err
	}
	return s.db.Write(ctx, 0, func(c *store.Conn) error {
		if err := check(c); err != nil || started {
			return err
		}
		if _, err := setOnce(c, signingKeySetting, NewSecret()); err != nil {
			return err
		}
		_, err := s.createWorkspace(c, access.Workspace{Slug: MainWorkspace}, FirstOwner, seed)
		return err
	})
}

// setOnce stores a setting unless it is there, and reports whether it did.
func setOnce(c *store.Conn, name, value string) (bool, error) {
	stored, err := c.Exec("INSERT INTO settings (name, value) VALUES (?, ?) ON CONFLICT (name) DO NOTHING", name, value)
	return stored == 1, err
}

// CreateWorkspace makes a workspace and returns its owner, who by default is the first workspace's.
// Only the slug is required.
func (s *Service) CreateWorkspace(ctx context.Context, w access.Workspace, ownerEmail string, seed Seed) (owner *access.Principal, err error) {
	err = s.db.Write(ctx, 0, func(c *store.Conn) error {
		existing, err := listWorkspaces(c, "")
		if err != nil {
			return err
		}
		if slices.Contains(Slugs(existing), w.Slug) {
			return fault.New(fault.Conflict, "The workspace "+fault.Quote(w.Slug)+" exists already.", "Choose another slug.")
		}
		if err := requireVouched(c, foldEmail(ownerEmail)); err != nil {
			return err
		}
		if ownerEmail == "" && len(existing) > 0 {
			first, err := localOwner(c, existing[0].ID)
			if err != nil {
				return err
			}
			ownerEmail = first.User
		}
		owner, err = s.createWorkspace(c, w, cmp.Or(ownerEmail, FirstOwner), seed)
		return err
	})
	return owner, err
}

var slugPattern = regexp.MustCompile(`^[a-z0-9][a-z0-9-]{0,62}$`)

func (s *Service) createWorkspace(c *store.Conn, w access.Workspace, ownerEmail string, seed Seed) (*access.Principal, error) {
	if !slugPattern.MatchString(w.Slug) || strings.Trim(w.Slug, "0123456789") == "" {
		return nil, fault.Invalid("$.slug", fault.Quote(w.Slug)+" cannot be a workspace's slug.",
			"Use up to 63 lowercase letters, digits and hyphens, and not digits alone.")
	}
	w, err := settle(access.Workspace{Slug: w.Slug, Name: naming.Sentence(w.Slug), Timezone: "UTC", Currency: "USD"}, w)
	if err != nil {
		return nil, err
	}
	w.ID, err = c.Insert("INSERT INTO workspaces (slug, name, timezone, currency, created_at) VALUES (?, ?, ?, ?, ?)",
		w.Slug, w.Name, w.Timezone, w.Currency, s.timestamp())
	if err != nil {
		return nil, err
	}
	if _, err := s.In(c, &access.Principal{Workspace: w, Role: access.Owner}).AddMember(ownerEmail, access.Owner); err != nil {
		return nil, err
	}
	owner, err := localOwner(c, w.ID)
	if err != nil || seed == nil {
		return owner, err
	}
	return owner, seed(c, owner)
}

// UpdateWorkspace applies the name, time zone and currency of wanted that are not empty.
func (tx *Tx) UpdateWorkspace(wanted access.Workspace) (access.Workspace, error) {
	old, err := findWorkspace(tx.Conn, tx.Actor.Workspace.Slug)
	if err != nil {
		return old, err
	}
	if wanted.Name+wanted.Timezone+wanted.Currency == "" {
		return old, fault.Invalid("$", "Nothing to change was named.", "Give a name, a timezone or a currency.")
	}
	w, err := settle(old, wanted)
	if err != nil || w == old {
		return w, err
	}
	describe := func(w access.Workspace) values {
		return values{"name": w.Name, "timezone": w.Timezone, "currency": w.Currency}
	}
	tx.Note(Change{Kind: "workspace", ID: w.ID, Title: w.Slug, Action: "update", Old: describe(old), New: describe(w)})
	_, err = tx.Exec("UPDATE workspaces SET name = ?, timezone = ?, currency = ? WHERE id = ?", w.Name, w.Timezone, w.Currency, w.ID)
	return w, err
}

// settle lays the wanted settings over a workspace and checks them.
func settle(w, wanted access.Workspace) (access.Workspace, error) {
	w.Name, w.Timezone = cmp.Or(wanted.Name, w.Name), cmp.Or(wanted.Timezone, w.Timezone)
	w.Currency = strings.ToUpper(cmp.Or(wanted.Currency, w.Currency))
	var problems fault.List
	if problem := checkName(w.Name); problem != nil {
		problems.Add(problem)
	}
	// These two load, but mean something else on every host.
	if _, err := time.LoadLocation(w.Timezone); err != nil || w.Timezone == "Local" || w.Timezone == "localtime" {
		problems.Add(fault.Invalid("$.timezone", "There is no time zone "+fault.Quote(w.Timezone)+".",
			"Use an IANA name, such as Europe/Berlin or UTC."))
	}
	if _, err := currency.ParseISO(w.Currency); err != nil {
		problems.Add(fault.Invalid("$.currency", "There is no currency "+fault.Quote(w.Currency)+".",
			"Use an ISO 4217 code, such as USD or EUR."))
	}
	return w, problems.Err()
}

// IsLabel reports whether text can stand as a name in a table or on a page.
func IsLabel(text string) bool {
	return strings.TrimSpace(text) != "" && utf8.ValidString(text) && utf8.RuneCountInString(text) <= 200 &&
		!strings.ContainsFunc(text, unicode.IsControl)
}

func checkName(name string) *fault.Error {
	if IsLabel(name) {
		return nil
	}
	return fault.Invalid("$.name", "A name is one line of 1 to 200 characters.", "Give a short name.")
}

// Workspaces lists every workspace, oldest first.
func (s *Service) Workspaces(ctx context.Context) (all []access.Workspace, err error) {
	err = s.db.ReadOnce(ctx, func(c *store.Conn) error {
		all, err = listWorkspaces(c, "")
		return err
	})
	return all, err
}

// WorkspacesOf lists the workspaces that a user is a member of, oldest first.
func (s *Service) WorkspacesOf(ctx context.Context, email string) (all []access.Workspace, err error) {
	err = s.db.ReadOnce(ctx, func(c *store.Conn) error {
		all, err = workspacesOf(c, email)
		return err
	})
	return all, err
}

func workspacesOf(c *store.Conn, email string) ([]access.Workspace, error) {
	return listWorkspaces(c, "JOIN members m ON m.workspace_id = w.id JOIN users u ON u.id = m.user_id WHERE u.email = ?", foldEmail(email))
}

func listWorkspaces(c *store.Conn, narrowing string, args ...any) (all []access.Workspace, err error) {
	err = c.Each("SELECT "+workspaceColumns+" FROM workspaces w "+narrowing+" ORDER BY w.id", args, func(rows *sql.Rows) error {
		all = append(all, access.Workspace{})
		return rows.Scan(workspaceFields(&all[len(all)-1])...)
	})
	return all, err
}

func findWorkspace(c *store.Conn, slug string) (access.Workspace, error) {
	all, err := listWorkspaces(c, "")
	if err != nil {
		return access.Workspace{}, err
	}
	return Choose(all, slug, "--workspace")
}

// Choose picks a workspace by slug, or the only one when the slug is empty. Errors name the setting that takes the slug.
func Choose(among []access.Workspace, slug, setting string) (access.Workspace, error) {
	slugs := Slugs(among)
	if at := slices.Index(slugs, slug); at >= 0 {
		return among[at], nil
	}
	choices := strings.Join(slugs, ", ")
	switch {
	case slug != "":
		return access.Workspace{}, fault.New(fault.NotFound, "The workspace "+fault.Quote(slug)+" is not among: "+choices+".",
			"Set "+setting+" to one of them.").At("$.workspace").OneOf(slugs)
	case len(among) != 1:
		return access.Workspace{}, fault.Invalid("$.workspace", "There are several workspaces: "+choices+".",
			"Set "+setting+" to one of them.").OneOf(slugs)
	}
	return among[0], nil
}

// Slugs names the workspaces.
func Slugs(workspaces []access.Workspace) []string {
	slugs := make([]string, len(workspaces))
	for i, w := range workspaces {
		slugs[i] = w.Slug
	}
	return slugs
}
