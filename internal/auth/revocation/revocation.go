// Package revocation keeps a restore from undoing a revocation.
// A way in works afterwards only if it worked both in the backup and in the data that the backup replaced.
package revocation

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"gorm.io/gorm/clause"

	"github.com/project-apps/project-apps/internal/engine/access"
	"github.com/project-apps/project-apps/internal/engine/backup"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/store"
)

// Credential is a table whose rows give access. A row that differs in any of the columns has been ended or replaced.
type Credential struct {
	Table   string
	Columns []string
	// Label names the rows in a report. Those without one are not worth reporting.
	Label string
}

// Each comes before those that it depends on, so that no row is deleted uncounted by a cascade.
var accountCredentials = []Credential{
	{"oauth_tokens", []string{"token_hash", "used_at"}, ""},
	{"sessions", []string{"token_hash"}, ""},
	{"links", []string{"token_hash"}, "invitations and password links"},
	{"oauth_grants", []string{"id", "member_id", "client_id", "scopes", "created_at"}, "OAuth grants"},
	{"integrations", []string{"id", "member_id", "key_hash", "client_secret_hash", "scopes"}, "keys"},
	{"members", []string{"id", "workspace_id", "user_id", "created_at"}, "members"},
}

// Before is the access that the replaced data gave.
type Before struct {
	replaced    *backup.Replaced
	credentials []Credential
	signingKey  string
	members     []member
}

type member struct {
	ID        int64
	Workspace string
	Email     string
	Role      access.Role
}

// Report tells the operator what became of the backup's access.
type Report struct {
	// OtherInstallation means that the replaced data knew nothing of the backup's credentials, so they all work.
	OtherInstallation bool
	// Ended counts the backup's credentials that stay ended, by label.
	Ended map[string]int64
	// WithoutPassword are the members whose password was not the backup's, and who now have none.
	WithoutPassword []string
	// NewOwners has the owner given to each workspace that was left without one.
	NewOwners map[string]string
}

// Note remembers who has access, just before the data is replaced. The others are credentials kept outside the accounts.
func Note(replaced *backup.Replaced, others ...Credential) (b *Before, err error) {
	b = &Before{replaced: replaced, credentials: slices.Concat(others, accountCredentials)}
	for _, credential := range b.credentials {
		if err := replaced.Remember(credential.Table, credential.Columns...); err != nil {
			return nil, err
		}
	}
	if err := replaced.Remember("users", "email", "password_hash"); err != nil {
		return nil, err
	}
	if b.signingKey, err = signingKey(replaced.Conn); err != nil {
		return nil, err
	}
	b.members, err = listMembers(replaced.Conn)
	return b, err
}

// signingKey is made once for an installation, so it tells one from another.
func signingKey(c *store.Conn) (string, error) { return c.Setting("signing_key") }

func listMembers(c *store.Conn) (members []member, err error) {
	err = c.ORM().Table("members m").Select("m.id, w.slug AS workspace, u.email, m.role").
		Joins("JOIN workspaces w ON w.id = m.workspace_id JOIN users u ON u.id = m.user_id").Order("w.id, m.id").Find(&members).Error
	return members, err
}

// Enforce ends, in the loaded backup, all that had been ended in the replaced data.
func (b *Before) Enforce() (report Report, err error) {
	loadedKey, err := signingKey(b.replaced.Conn)
	if err != nil || loadedKey != b.signingKey {
		return Report{OtherInstallation: true}, err
	}
	if ahead, err := b.replaced.BackupIsAhead(); err != nil || ahead {
		return report, err
	}
	report.Ended = map[string]int64{}
	for _, credential := range b.credentials {
		deleted := b.replaced.Differing(credential.Table).Delete(nil)
		if deleted.Error != nil {
			return report, deleted.Error
		}
		if credential.Label != "" && deleted.RowsAffected > 0 {
			report.Ended[credential.Label] = deleted.RowsAffected
		}
	}
	if err := b.keepDemotions(); err != nil {
		return report, err
	}
	if report.NewOwners, err = b.replaceLostOwners(); err != nil {
		return report, err
	}
	err = b.replaced.Differing("users").Where("id IN (SELECT user_id FROM members)").Order("email").Pluck("email", &report.WithoutPassword).Error
	return report, errors.Join(err, b.replaced.Differing("users").Update("password_hash", "").Error)
}

// keepDemotions leaves each member the lower of their two roles.
func (b *Before) keepDemotions() error {
	for _, m := range b.members {
		higher := slices.DeleteFunc(slices.Clone(access.Roles), m.Role.AtLeast)
		if err := b.replaced.ORM().Table("members").Where("id = ? AND role IN ?", m.ID, higher).Update("role", m.Role).Error; err != nil {
			return err
		}
	}
	return nil
}

// replaceLostOwners gives a workspace whose owners have all gone to the one who owned it in the replaced data.
// One that was not there goes to the first workspace's owner.
func (b *Before) replaceLostOwners() (map[string]string, error) {
	var ownerless []access.Workspace
	err := b.replaced.ORM().Table("workspaces").Select("id", "slug").
		Where("id NOT IN (SELECT workspace_id FROM members WHERE role = ?)", access.Owner).Find(&ownerless).Error
	if err != nil {
		return nil, err
	}
	var firstOwner string
	ownerOf := map[string]string{}
	for _, m := range b.members {
		if m.Role == access.Owner {
			firstOwner, ownerOf[m.Workspace] = cmp.Or(firstOwner, m.Email), cmp.Or(ownerOf[m.Workspace], m.Email)
		}
	}
	given := map[string]string{}
	for _, w := range ownerless {
		given[w.Slug] = cmp.Or(ownerOf[w.Slug], firstOwner)
		if err := makeOwner(b.replaced.Conn, w.ID, given[w.Slug]); err != nil {
			return nil, err
		}
	}
	return given, nil
}

func makeOwner(c *store.Conn, workspaceID int64, email string) error {
	now := string(record.TimeOf(time.Now()))
	err := c.ORM().Table("users").Clauses(clause.OnConflict{DoNothing: true}).
		Create(map[string]any{"email": email, "password_hash": "", "created_at": now}).Error
	if err != nil {
		return err
	}
	userID := clause.Expr{SQL: "(SELECT id FROM users WHERE email = ?)", Vars: []any{email}}
	promote := clause.OnConflict{Columns: []clause.Column{{Name: "workspace_id"}, {Name: "user_id"}}, DoUpdates: clause.AssignmentColumns([]string{"role"})}
	return c.ORM().Table("members").Clauses(promote).
		Create(map[string]any{"workspace_id": workspaceID, "user_id": userID, "role": access.Owner, "created_at": now}).Error
}
