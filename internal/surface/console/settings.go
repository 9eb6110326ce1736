package console

import (
	"slices"

	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/engine/access"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
)

// settingsTop is the heading of the settings page at a path.
func (v *visit) settingsTop(path string) heading {
	top := heading{Title: "Settings"}
	for _, tab := range []struct{ label, path, needs string }{
		{"Workspace", "/settings", "whoami"},
		{"Members", "/settings/members", "list_members"},
		{"Integrations", "/settings/integrations", "list_integrations"},
		{"Connect", "/settings/connect", "toolsets"},
		{"Grants", "/settings/grants", "list_grants"},
		{"Sources", "/settings/sources", "list_sources"},
	} {
		if v.mayRun(v.schema.Operation(tab.needs)) {
			top.Tabs = append(top.Tabs, action{Label: tab.label, URL: tab.path, Current: tab.path == path})
		}
	}
	return top
}

// button is a row's button for an operation, or nothing when the member may not run it.
func (v *visit) button(op string, a action) []action {
	if !v.mayRun(v.schema.Operation(op)) {
		return nil
	}
	a.Post, a.Class = true, "small "+a.Class
	return []action{a}
}

// alreadyShown answers a repeated form whose first answer held a secret, which is not stored.
func alreadyShown(remedy string) error {
	return fault.New(fault.Conflict, "This form was sent before, and its secret is shown only once.", remedy)
}

func (v *visit) showWorkspace() (err error) {
	op, w := v.schema.Operation("update_workspace"), v.caller.Workspace
	var page struct {
		Controls []*control
		Facts    []fact
	}
	page.Facts = []fact{{"Name", plain(w.Name)}, {"Time zone", plain(w.Timezone)}, {"Currency", plain(w.Currency)}}
	if v.mayRun(op) {
		if page.Controls, err = v.controls(op, texts{"name": w.Name, "timezone": w.Timezone, "currency": w.Currency}, v.edited(op)); err != nil {
			return err
		}
		for _, c := range page.Controls {
			c.Required = true
		}
	}
	return v.render("workspace", v.settingsTop("/settings"), page)
}

func (v *visit) updateWorkspace() error {
	op := v.schema.Operation("update_workspace")
	sent, err := v.argumentsOf(op, v.edited(op), nil)
	if err != nil {
		return err
	}
	if len(sent) == 0 && v.mayRun(op) {
		return v.finish("/settings", 0)
	}
	return v.perform(op.ID, sent, "/settings", v.showWorkspace)
}

type memberRow struct {
	*model.Member
	// Roles is empty when this member's role is not the caller's to change, or is the only owner's.
	Roles []option
	Tools []action
}

func (v *visit) showMembers() error { return v.renderMembers(nil) }

func (v *visit) renderMembers(invitation *model.Invitation) error {
	found, err := ask[*model.Members](v, "list_members", nil)
	if err != nil {
		return err
	}
	var page struct {
		Members    []memberRow
		Pending    []settingsRow
		Invite     []*control
		Invitation *model.Invitation
		Expires    value
	}
	for _, m := range found.Items {
		row := memberRow{Member: m}
		otherOwner := func(other *model.Member) bool { return other != m && other.Role == string(access.Owner) }
		if v.mayRun(v.schema.Operation("update_member")) && v.caller.Role.AtLeast(access.Role(m.Role)) && slices.ContainsFunc(found.Items, otherOwner) {
			row.Roles = v.grantableRoles(m.Role)
			row.Tools = v.button("remove_member", action{
				Label: "Remove", Class: "danger", URL: "/settings/members/" + id(m.ID) + "/remove",
				Confirm: "Remove " + m.Email + "? Their keys and sessions for this workspace end at once.",
			})
		}
		page.Members = append(page.Members, row)
	}
	if page.Pending, err = v.pendingInvitations(); err != nil {
		return err
	}
	if op := v.schema.Operation("invite_member"); v.mayRun(op) {
		typed := texts{"role": string(access.Editor)}
		if v.problem != nil && v.r.PostForm.Has("email") {
			typed = v.entered(op)
		}
		if page.Invite, err = v.controls(op, nil, typed); err != nil {
			return err
		}
		page.Invite[slices.IndexFunc(page.Invite, func(c *control) bool { return c.Name == "role" })].Options = v.grantableRoles(typed["role"])
	}
	if page.Invitation = invitation; invitation != nil {
		page.Expires = v.moment(invitation.ExpiresAt)
	}
	return v.render("members", v.settingsTop("/settings/members"), page)
}

func (v *visit) pendingInvitations() ([]settingsRow, error) {
	if !v.mayRun(v.schema.Operation("list_invitations")) {
		return nil, nil
	}
	found, err := ask[*model.Invitations](v, "list_invitations", nil)
	if err != nil {
		return nil, err
	}
	return record.Map(found.Items, func(i *model.Invitation) settingsRow {
		row := settingsRow{Cells: []fact{
			{"Email", plain(i.Email)}, {"Role", plain(valueLabel(i.Role))}, {"Invited by", plain(i.InvitedBy)}, {"Expires", plain(v.moment(i.ExpiresAt).Exact)},
		}}
		if v.caller.Role.AtLeast(access.Role(i.Role)) {
			row.Tools = v.button("cancel_invitation", action{
				Label: "Withdraw", Class: "danger", URL: "/settings/invitations/" + id(i.ID) + "/cancel", Confirm: "End the link that invites " + i.Email + "?",
			})
		}
		return row
	}), nil
}

func (v *visit) cancelInvitation() error {
	return v.perform("cancel_invitation", arguments("invitation_id", v.r.PathValue("id")), "/settings/members", v.showMembers)
}

func (v *visit) grantableRoles(chosen string) (roles []option) {
	for _, role := range access.Roles {
		if v.caller.Role.AtLeast(role) {
			roles = append(roles, option{string(role), valueLabel(string(role)), string(role) == chosen})
		}
	}
	return roles
}

func (v *visit) invite() error {
	invitation, err := ask[*model.Invitation](v, "invite_member", arguments("email", v.r.PostFormValue("email"), "role", v.r.PostFormValue("role")))
	if err == nil && invitation.URL == "" {
		invitation, err = nil, alreadyShown("Invite the person again for a new link.")
	}
	v.refused(err)
	return v.renderMembers(invitation)
}

func (v *visit) changeRole() error {
	return v.perform("update_member", arguments("member_id", v.r.PathValue("id"), "role", v.r.PostFormValue("new_role")), "/settings/members", v.showMembers)
}

func (v *visit) removeMember() error {
	return v.perform("remove_member", arguments("member_id", v.r.PathValue("id")), "/settings/members", v.showMembers)
}

// settingsRow is a row of a settings table.
type settingsRow struct {
	Cells []fact
	Tools []action
}

func (v *visit) showSources() error { return v.renderSources(nil) }

func (v *visit) renderSources(made *model.WebhookSecret) error {
	r := v.schema.Resource("source")
	found, err := v.list(r, arguments("limit", id(pageSize), "sort", "name", "cursor", v.r.FormValue("cursor")))
	if err != nil {
		return err
	}
	v.r.URL.Path = "/settings/sources" // the paging links start from here
	page := struct {
		Rows   []settingsRow
		Paging paging
		Made   *model.WebhookSecret
		Source *link
		Add    []action
	}{Paging: v.paging(found.NextCursor), Made: made}
	if made != nil {
		page.Source = v.linkByID(r, made.SourceID)
	}
	for i, cells := range v.tableOf(r, found.Items).Rows {
		page.Rows = append(page.Rows, settingsRow{cells, v.button("create_webhook_secret", action{
			Label: "New webhook secret", URL: "/settings/sources/" + id(found.Items[i].Base().ID) + "/secret",
			Confirm: "Make a new webhook secret for “" + v.linkTo(found.Items[i]).Title + "”? Any earlier one stops working.",
		})})
	}
	if v.may(r, schema.Create) {
		page.Add = []action{{Label: "New source", Icon: "add", Class: "small", URL: newPath(r)}}
	}
	return v.render("sources", v.settingsTop("/settings/sources"), page)
}

func (v *visit) makeWebhookSecret() error {
	made, err := ask[*model.WebhookSecret](v, "create_webhook_secret", arguments("source_id", v.r.PathValue("id")))
	if err == nil && made.Secret == "" {
		made, err = nil, alreadyShown("Make a new secret if you have not kept it.")
	}
	v.refused(err)
	return v.renderSources(made)
}

func (v *visit) showGrants() error {
	found, err := ask[*model.Grants](v, "list_grants", nil)
	if err != nil {
		return err
	}
	return v.render("grants", v.settingsTop("/settings/grants"), record.Map(found.Items, func(g *model.Grant) settingsRow {
		return settingsRow{
			[]fact{{"Client", plain(g.ClientName)}, {"Access", accessOf(g.Scopes)}, {"Allowed", v.moment(g.CreatedAt)}, {"Last used", v.lastUse(g.LastUsedAt)}},
			v.button("revoke_grant", action{
				Label: "Revoke", Class: "danger", URL: "/settings/grants/" + id(g.ID) + "/revoke", Confirm: "End the access of “" + g.ClientName + "”?",
			}),
		}
	}))
}

func (v *visit) revokeGrant() error {
	return v.perform("revoke_grant", arguments("grant_id", v.r.PathValue("id")), "/settings/grants", v.showGrants)
}

func (v *visit) lastUse(at record.Time) value {
	if at == "" {
		return plain("Never")
	}
	return v.moment(at)
}

func accessOf(scopes []string) value {
	return value{Kind: "list", Items: record.Map(scopes, func(scope string) value {
		switch scope {
		case access.Everything:
			scope = "Read and write"
		case access.ReadEverything:
			scope = "Read only"
		}
		return value{Kind: "badge", Text: scope}
	})}
}
