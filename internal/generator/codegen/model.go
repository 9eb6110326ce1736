package codegen

import (
	"errors"
	"fmt"
	"slices"
	"text/template"

	"github.com/project-apps/project-apps/internal/engine/schema"
)

// generateModel makes the GORM models, and the plain structs that custom operations answer with.
func generateModel(job Job, out *Output) error {
	funcs := template.FuncMap{"modelType": modelType, "modelTag": modelTag, "ownFields": ownFields}
	return errors.Join(
		out.addGo("model/records.go", "go/records.go.tmpl", job, funcs),
		out.addGo("model/types.go", "go/types.go.tmpl", job, funcs),
	)
}

// ownFields leaves out what record.Meta holds.
func ownFields(shape *schema.Shape) []*schema.Field {
	return slices.DeleteFunc(slices.Clone(shape.Fields), func(f *schema.Field) bool {
		return slices.Contains([]string{"id", schema.Version, "created_at", "updated_at"}, f.Name)
	})
}

// modelTag's JSON is how an answer is kept for an idempotent repeat, so it leaves out secrets.
func modelTag(f *schema.Field) string {
	tag := fmt.Sprintf(`json:"%s,omitzero"`, f.Name)
	if f.Secret {
		tag = `json:"-"`
	}
	switch {
	case f.Storage == "":
	case f.Storage != schema.Column:
		tag += ` gorm:"-"`
	case f.IsJSONColumn():
		tag += fmt.Sprintf(` gorm:"column:%s;serializer:json"`, f.Name)
	default:
		tag += fmt.Sprintf(` gorm:"column:%s"`, f.Name)
	}
	return "`" + tag + "`"
}
