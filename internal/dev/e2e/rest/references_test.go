package rest_test

import (
	"fmt"
	"testing"

	"github.com/project-apps/project-apps/internal/dev/testbed"
	"github.com/project-apps/project-apps/internal/engine/access"
	"github.com/project-apps/project-apps/internal/engine/schema"
)

func TestAReferenceShowsOnlyItsTargetsIDAndSlug(t *testing.T) {
	t.Parallel()
	server := testbed.Demo(t)
	all := databaseOf(t, server).snapshot("main")
	for _, r := range spec.Resources {
		create := spec.OperationOn(r, schema.Create)
		if create == nil {
			continue
		}
		writer := server.As(keyFor(server.Client, access.Scope(r.Family, true)))
		for _, ref := range r.Refs {
			if ref.Target.Family == r.Family || ref.JoinTable != "" || ref.Owner {
				continue
			}
			secrets, _ := secretsOf(all, ref.Target.Family)
			for _, target := range all[ref.Target.Table] {
				answer := callRoute(writer, create, dry(create, with(exampleOf(create), ref.IDField(), target["id"])))
				title, _ := target[ref.Target.TitleField].(string)
				if secret := leaked(answer.Body, append(secrets, title)); secret != "" {
					t.Errorf("a %s that refers to %s %v shows %q", r.Name, ref.TargetName, target["id"], secret)
				}
				if ref.Target.HasSlug && answer.Get(r.Record.Field(ref.IDField()).Camel).Int() != 0 {
					answer.Want(r.Record.Field(ref.SlugField()).Camel, target["slug"])
				}
			}
			if ref.Target.HasSlug && len(all[ref.Target.Table]) > 0 {
				slug := fmt.Sprint(all[ref.Target.Table][0]["slug"])
				guess := callRoute(writer, create, dry(create, with(exampleOf(create), ref.SlugField(), slug[:len(slug)-1]))).Refused("NotFound")
				if leaked(guess.Body, []string{slug}) != "" {
					t.Errorf("a wrong slug gets the right one offered: %s", guess.Body)
				}
			}
		}
	}
}
