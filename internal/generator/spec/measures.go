package spec

import (
	"slices"

	"github.com/project-apps/project-apps/internal/engine/schema"
)

// measuresOf lists the declarations of a resource's measures.
func (b *builder) measuresOf(at position, resource string) []*fieldDecl {
	r := b.resource(at, resource)
	if r == nil {
		return nil
	}
	measures := slices.DeleteFunc(slices.Clone(r.Fields), func(d *fieldDecl) bool { return d.Measure.Combine == "" })
	if len(measures) == 0 {
		b.add(at, "no field of %q has the key measure", resource)
	}
	return measures
}

func (x *draft) addMeasure(d *fieldDecl, f *schema.Field) {
	m := d.Measure
	if m.Combine == "" {
		if m.WeightedBy != nil || m.AddedBy != nil || m.Occasional {
			x.add(d.where("measure"), "the measure %q needs combine", d.name)
		}
		return
	}
	isNumber := f.Type == schema.Int || f.Type == schema.Decimal || f.Type == schema.Float
	if !isNumber || f.List > 0 || f.Required || f.Default != nil || (f.Type == schema.Float) != (m.Combine == schema.Average) {
		x.add(d.where("measure"), "the measure %q must be optional, and a float if it is an average or else an int or a decimal", d.name)
	}
	x.allKnown(d.where("measure"), "measure", m.WeightedBy, namesOf(x.measuresOf(d.at, x.decl.name)))
	f.Measure = &schema.Measure{Combine: m.Combine, WeightedBy: m.WeightedBy, AddedBy: m.AddedBy, Occasional: m.Occasional}
}

// addTypeField adds the field that a declaration stands for, or one for each measure.
func (b *builder) addTypeField(shape *schema.Shape, d *fieldDecl) {
	if d.EachMeasure == "" {
		shape.Fields = append(shape.Fields, b.plainField(d))
		return
	}
	shape.PerMeasure = true
	for _, measure := range b.measuresOf(d.where("each_measure"), d.EachMeasure) {
		own := *d
		if own.name = measure.name; measure.Type == string(schema.Decimal) && d.DecimalType != "" {
			own.Type = d.DecimalType
		}
		shape.Fields = append(shape.Fields, b.plainField(&own))
	}
}
