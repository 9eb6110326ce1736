package console

import (
	"cmp"

	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/engine/access"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/wire"
	"github.com/project-apps/project-apps/internal/surface/connect"
)

const integrationsPath = "/settings/integrations"

type integrationsPage struct {
	Rows []settingsRow
	Name *control
	// Access is all, read or chosen; Families are the choices for the last.
	Access, AccessProblem string
	Families              []*control
	Service               bool
}

func (v *visit) showIntegrations() error {
	found, err := ask[*model.Integrations](v, "list_integrations", nil)
	if err != nil {
		return err
	}
	page := integrationsPage{
		Name:   &control{Widget: lineWidget, Type: "text", Name: "name", Label: "Name", Required: true, Value: v.r.PostFormValue("name"), Hint: "Activity shows it beside each change, so name the agent or the program."},
		Access: cmp.Or(v.r.PostFormValue("access"), "all"), Service: v.r.PostFormValue("service") != "",
	}
	scopes := &control{Name: "scopes"}
	v.placeProblems(v.schema.Operation("create_integration"), []*control{page.Name, scopes})
	page.AccessProblem = scopes.Problem
	for _, family := range v.schema.ScopeFamilies() {
		chosen := v.r.PostFormValue("scope." + family)
		page.Families = append(page.Families, &control{Widget: selectWidget, Name: "scope." + family, Label: label(family), Options: []option{
			{"", "No access", false}, {"read", "Read", chosen == "read"}, {"write", "Read and write", chosen == "write"},
		}})
	}
	for _, i := range found.Items {
		path := integrationsPath + "/" + id(i.ID)
		page.Rows = append(page.Rows, settingsRow{
			[]fact{
				{"Name", plain(i.Name)}, {"Key", value{Kind: "code", Text: i.Prefix}}, {"Acts as", plain(cmp.Or(i.User, "No user; only reads"))},
				{"Access", accessOf(i.Scopes)}, {"Last used", v.lastUse(i.LastUsedAt)},
			},
			append(
				v.button("regenerate_integration", action{Label: "Regenerate", URL: path + "/regenerate",
					Confirm: "Regenerate “" + i.Name + "”? Its key, secret and tokens stop working, and the new ones act as you."}),
				v.button("revoke_integration", action{Label: "Revoke", Class: "danger", URL: path + "/revoke",
					Confirm: "Revoke “" + i.Name + "”? This cannot be undone."})...),
		})
	}
	return v.render("integrations", v.settingsTop(integrationsPath), page)
}

func (v *visit) createIntegration() error {
	var scopes []string
	switch v.r.PostFormValue("access") {
	case "all":
		scopes = []string{access.Everything}
	case "read":
		scopes = []string{access.ReadEverything}
	default:
		for _, family := range v.schema.ScopeFamilies() {
			if level := v.r.PostFormValue("scope." + family); level != "" {
				scopes = append(scopes, access.Scope(family, level == "write"))
			}
		}
	}
	if len(scopes) == 0 {
		v.refused(fault.Invalid("$.scopes", "Give it access to at least one kind of record.", "Then send the form again."))
		return v.showIntegrations()
	}
	return v.issue("create_integration", arguments("name", v.r.PostFormValue("name"), "scopes", scopes, "service", v.r.PostFormValue("service")))
}

func (v *visit) regenerateIntegration() error {
	return v.issue("regenerate_integration", arguments("integration_id", v.r.PathValue("id")))
}

func (v *visit) revokeIntegration() error {
	return v.perform("revoke_integration", arguments("integration_id", v.r.PathValue("id")), integrationsPath, v.showIntegrations)
}

// issue answers with the secrets themselves: a redirect would need them stored.
func (v *visit) issue(op string, sent wire.Members) error {
	made, err := ask[*model.Integration](v, op, sent)
	if err == nil && made.Key == "" {
		err = alreadyShown("Regenerate the integration if you have not kept its key.")
	}
	if err != nil {
		v.refused(err)
		return v.showIntegrations()
	}
	return v.renderConnect(made)
}

type connectPage struct {
	// Made is an integration whose secrets are being shown. Without one, clients sign in by OAuth.
	Made          *model.Integration
	Endpoint, API string
	Profiles      []*model.Toolset
	Clients       []clientSetup
	MayMakeKeys   bool
	MostTokens    int64
}

// clientSetup has a client's configuration for every profile, so that choosing needs no second request,
// which could not have the key.
type clientSetup struct {
	connect.Client
	Configs []clientConfig
}

type clientConfig struct {
	connect.Config
	Profile string
}

func (v *visit) showConnect() error { return v.renderConnect(nil) }

func (v *visit) renderConnect(made *model.Integration) error {
	origin, holder, tab := v.Gate.BaseURL(v.r), *v.caller, "/settings/connect"
	setup := connect.Setup{Name: v.schema.Name, URL: origin}
	if made != nil {
		setup.Key, holder.Scopes, holder.Service, tab = made.Key, made.Scopes, made.User == "", integrationsPath
	}
	// A slice has only the tools that its credential may use, so its cost is asked as that credential.
	result, err := v.Engine.Do(v.r.Context(), &holder, operation.ViaConsole, "toolsets", nil)
	if err != nil {
		return err
	}
	toolsets, _ := result.Value.(*model.Toolsets)
	page := connectPage{Made: made, Endpoint: origin + "/mcp", API: origin + v.schema.BasePath, MayMakeKeys: v.mayRun(v.schema.Operation("create_integration"))}
	page.Profiles = toolsets.Profiles
	for _, client := range connect.Clients {
		shown := clientSetup{Client: client}
		for i, p := range page.Profiles {
			setup.Client, setup.Profile, page.MostTokens = client.Name, p.Name, max(page.MostTokens, p.Tokens)
			if v.schema.Profiles[i].All && !v.schema.Profiles[i].ReadOnly {
				setup.Profile = "" // what a client gets without asking
			}
			config, err := connect.Render(setup)
			if err != nil {
				return err
			}
			shown.Configs = append(shown.Configs, clientConfig{config, p.Name})
		}
		page.Clients = append(page.Clients, shown)
	}
	return v.render("connect", v.settingsTop(tab), page)
}
