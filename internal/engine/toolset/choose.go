package toolset

import (
	"cmp"
	"slices"
	"strings"

	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/schema"
)

// choice is a profile or a list of families, resolved.
type choice struct {
	name     string
	families []string
	all      bool
	readOnly bool
}

func choiceOf(p *schema.Profile) choice { return choice{p.Name, p.Families, p.All, p.ReadOnly} }

// Start gives a process its slice. Families win over the profile, and with neither it has everything.
func (c *Catalog) Start(profile string, families []string, writeEnabled bool) (*Slice, error) {
	s := c.unsliced(!writeEnabled)
	byProfile, err := s.Narrow("", profile) // an unknown name is an error even where it would lose
	if listed := strings.Join(families, ","); err == nil && strings.TrimSpace(listed) != "" {
		return s.Narrow("", listed+",") // the comma makes even one name a family
	}
	return byProfile, err
}

func (c *Catalog) unsliced(writesOff bool) *Slice {
	s := c.whole()
	s.writesOff = writesOff
	return s.keep(choice{name: s.Name, all: true, readOnly: writesOff})
}

// Narrow gives a request its slice of the process's. Tools win over the profile, which may also be
// a family or a list of families. Lists have commas between their names.
func (s *Slice) Narrow(tools, profile string) (*Slice, error) {
	switch tools, profile = strings.TrimSpace(tools), strings.TrimSpace(profile); {
	case tools != "":
		return s.only(tools)
	case profile == "":
		return s, nil
	}
	chosen, err := s.resolve(profile)
	if err != nil {
		return nil, err
	}
	if missing := s.lacks(chosen.families); missing != "" {
		return nil, s.refuse(fault.Quote(chosen.name) + " needs the family " + missing + ", which this server was started without.")
	}
	return s.keep(chosen), nil
}

func split(list string) []string {
	var items []string
	for item := range strings.SplitSeq(strings.ToLower(list), ",") {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}

func (s *Slice) only(list string) (*Slice, error) {
	listed := split(list)
	if len(listed) == 0 {
		listed = []string{list}
	}
	narrowed := *s
	narrowed.has = make([]bool, len(s.has))
	for _, name := range listed {
		tool := s.catalog.byName[name]
		if tool != nil && s.has[tool.index] {
			narrowed.has[tool.index] = true
			continue
		}
		choices := names(s.Tools(nil))
		refusal := s.unknownTool(name, "Choose from: "+strings.Join(choices, ", ")+".").OneOf(choices)
		if tool != nil {
			refusal.Message = "This server was started without the tool " + fault.Quote(name) + "."
		}
		return nil, refusal
	}
	narrowed.Name = strings.Join(names(narrowed.Tools(nil)), ",")
	return &narrowed, nil
}

func (s *Slice) resolve(typed string) (choice, error) {
	listed := split(typed)
	if len(listed) == 0 {
		listed = []string{typed}
	}
	if profile := s.catalog.profileNamed(listed[0]); profile != nil && !strings.Contains(typed, ",") {
		return choiceOf(profile), nil
	}
	var chosen choice
	var known []string
	for _, name := range listed {
		profile := s.catalog.profileNamed(name)
		if profile != nil {
			name = profile.Name
		}
		switch {
		case slices.Contains(known, name):
			continue
		case s.catalog.schema.Family(name) != nil:
			chosen.families = append(chosen.families, name)
		case profile != nil && profile.ReadOnly:
			chosen.readOnly = true
		case profile != nil:
			return chosen, s.refuse(fault.Quote(name) + " is a profile, and a list takes only families.")
		default:
			return chosen, s.refuse("There is no profile or family " + fault.Quote(name) + ".")
		}
		known = append(known, name)
	}
	chosen.name, chosen.all = strings.Join(known, ","), len(chosen.families) == 0
	return chosen, nil
}

func (c *Catalog) profileNamed(name string) *schema.Profile {
	for _, profile := range c.schema.Profiles {
		if profile.Name == name || slices.Contains(profile.Aliases, name) {
			return profile
		}
	}
	return nil
}

// lacks names the first of the families that the slice is without, or "".
func (s *Slice) lacks(families []string) string {
	for _, family := range families {
		if !slices.Contains(s.families, family) {
			return family
		}
	}
	return ""
}

func (s *Slice) refuse(message string) *fault.Error {
	var profiles []string
	for _, profile := range s.catalog.schema.Profiles {
		if s.lacks(profile.Families) == "" {
			profiles = append(profiles, profile.Name)
		}
	}
	hint := "Choose a profile (" + cmp.Or(strings.Join(profiles, ", "), "there are none") +
		"), or list families with commas (" + strings.Join(s.families, ", ") + ")."
	choices := slices.Concat(profiles, slices.DeleteFunc(slices.Clone(s.families), func(f string) bool { return slices.Contains(profiles, f) }))
	return fault.New(fault.InvalidArgument, message, hint).OneOf(choices)
}

// keep can only take tools away.
func (s *Slice) keep(chosen choice) *Slice {
	spec, narrowed := s.catalog.schema, *s
	narrowed.Name, narrowed.readOnly = chosen.name, s.readOnly || chosen.readOnly
	narrowed.families = slices.DeleteFunc(slices.Clone(s.families), func(family string) bool {
		return !chosen.all && !spec.Family(family).Always && !slices.Contains(chosen.families, family)
	})
	kept := func(family string) bool { return slices.Contains(narrowed.families, family) }
	narrowed.has = make([]bool, len(s.has))
	for i, tool := range s.catalog.tools {
		op := tool.Op
		wanted := kept(op.Family) || slices.ContainsFunc(op.AlsoIn, kept) || slices.Contains(spec.InPassing, op.ID)
		narrowed.has[i] = s.has[i] && wanted && (!op.Write || !narrowed.readOnly)
	}
	return &narrowed
}
