package oauth

import (
	"fmt"

	"gorm.io/gorm"

	"github.com/project-apps/project-apps/internal/auth/account"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/history"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
)

// Grant is a person's consent that a client act for them in one workspace.
type Grant struct {
	ID         int64
	MemberID   int64
	ClientID   string
	ClientName string
	Scopes     account.Words
	CreatedAt  record.Time
	LastUsedAt record.Time `gorm:"->"`
}

// TableName is for GORM.
func (Grant) TableName() string { return "oauth_grants" }

func (g Grant) describe() string {
	return account.Fields{"client_name": g.ClientName, "client_id": g.ClientID, "scopes": g.Scopes.String()}.JSON()
}

// usableTokens is a subquery for the tokens by which a grant can still lead to access.
func usableTokens(tx *operation.Tx) *gorm.DB {
	return tx.SQL().ORM().Model(&storedToken{}).Where("grant_id = oauth_grants.id AND expires_at > ? AND used_at IS NULL", record.TimeOf(tx.Now))
}

// ownGrants selects the live grants that the caller made in their workspace.
func ownGrants(tx *operation.Tx) *gorm.DB {
	orm := tx.SQL().ORM()
	memberID := orm.Model(&account.Member{}).Select("id").Where("workspace_id = ? AND user_id = ?", tx.WorkspaceID(), tx.Caller.UserID)
	return orm.Where("member_id = (?) AND EXISTS (?)", memberID, usableTokens(tx))
}

// Grants lists the live grants that the caller made in their workspace, newest first.
func Grants(tx *operation.Tx) ([]Grant, error) {
	return account.All[Grant](ownGrants(tx).Order("id DESC"))
}

// RevokeGrant ends one of the caller's own grants, and all of its tokens.
func RevokeGrant(tx *operation.Tx, id int64) (Grant, error) {
	g, err := account.One[Grant](ownGrants(tx).Where("id = ?", id),
		fault.New(fault.NotFound, fmt.Sprintf("You have no grant %d in this workspace.", id), "List your grants to see which there are."))
	if err != nil {
		return g, err
	}
	return g, endGrant(tx, g, history.Delete)
}

func endGrant(tx *operation.Tx, g Grant, action string) error {
	if err := tx.SQL().ORM().Delete(&g).Error; err != nil {
		return err
	}
	return account.AddToHistory(tx, history.Entry{Kind: "grant", RecordID: g.ID, Title: g.ClientName, Action: action, Old: g.describe()})
}

// createGrant stores the caller's consent, and clears away their grants that have run out.
func createGrant(tx *operation.Tx, to client, scopes account.Words) (Grant, error) {
	m, err := account.MemberByEmail(tx, tx.Caller.User)
	if err != nil {
		return Grant{}, err
	}
	orm := tx.SQL().ORM()
	if err := orm.Where("member_id = ? AND NOT EXISTS (?)", m.ID, usableTokens(tx)).Delete(&Grant{}).Error; err != nil {
		return Grant{}, err
	}
	if err := orm.Model(&to).Update("allowed", true).Error; err != nil {
		return Grant{}, err
	}
	g := Grant{MemberID: m.ID, ClientID: to.ClientID, ClientName: to.Name, Scopes: scopes, CreatedAt: record.TimeOf(tx.Now)}
	if err := tx.SQL().Create(&g); err != nil {
		return g, err
	}
	return g, account.AddToHistory(tx, history.Entry{Kind: "grant", RecordID: g.ID, Title: g.ClientName, Action: history.Create, New: g.describe()})
}
