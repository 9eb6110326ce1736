package main

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/oasdiff/oasdiff/checker"
	"github.com/oasdiff/oasdiff/diff"
	"github.com/oasdiff/oasdiff/load"
)

// levels are where this check differs from oasdiff's defaults.
var levels = map[string]checker.Level{
	// An answer may gain an enum value as it may gain a field. Otherwise each new status or resource would be a break.
	checker.ResponsePropertyEnumValueAddedId: checker.INFO,
	// Programs read optional fields and headers too, and the SDKs name their methods after operation ids.
	checker.ResponseOptionalPropertyRemovedId: checker.ERR,
	checker.OptionalResponseHeaderRemovedId:   checker.ERR,
	checker.APIOperationIdRemovedId:           checker.ERR,
	// With another default, the same request does something else.
	checker.RequestParameterDefaultValueChangedId: checker.ERR,
	checker.RequestParameterDefaultValueRemovedId: checker.ERR,
	checker.RequestPropertyDefaultValueChangedId:  checker.ERR,
	checker.RequestPropertyDefaultValueRemovedId:  checker.ERR,
}

// findBreaks gives one line for each thing that oasdiff calls an error or a warning.
func findBreaks(released, today []byte) ([]string, error) {
	before, err := load.NewSpecInfoFromData(openapi3.NewLoader(), released, "released")
	if err != nil {
		return nil, err
	}
	after, err := load.NewSpecInfoFromData(openapi3.NewLoader(), today, "today")
	if err != nil {
		return nil, err
	}
	differences, sources, err := diff.GetWithOperationsSourcesMap(diff.NewConfig(), before, after)
	if err != nil {
		return nil, err
	}
	config := checker.NewConfig(checker.GetAllChecks(), checker.WithSeverityLevels(levels))
	var lines []string
	for _, change := range checker.CheckBackwardCompatibility(config, differences, sources) {
		lines = append(lines, fmt.Sprintf("%s %s: %s", change.GetOperation(), change.GetPath(), change.GetUncolorizedText(checker.NewDefaultLocalizer())))
	}
	return lines, nil
}

// judge passes when the breaks found are exactly those intended, and each has its step in the changelog.
func judge(found []string, intended, changelog string) error {
	var problems []string
	complain := func(problem string, lines []string) {
		if len(lines) > 0 {
			slices.Sort(lines)
			problems = append(problems, problem, strings.Join(slices.Compact(lines), "\n"))
		}
	}
	steps := upgradeSteps(changelog)
	var step string
	var listed, withoutStep []string
	for line := range strings.Lines(intended) {
		line = strings.TrimSpace(line)
		if title, isTitle := strings.CutPrefix(line, "# "); isTitle {
			step = title
		} else if line != "" {
			listed = append(listed, line)
			if !slices.Contains(steps, step) {
				withoutStep = append(withoutStep, "# "+step)
			}
		}
	}
	complain("These changes break programs written for the last release. Undo them, or list them as tools/compat/README.md says:", without(found, listed))
	complain("These breaks no longer occur. Take them out of tools/compat/"+intendedFile+":", without(listed, found))
	complain(`These titles in tools/compat/`+intendedFile+` have no line "- **Title.** The step." under "## Unreleased" in CHANGELOG.md:`, withoutStep)
	if len(problems) > 0 {
		return errors.New(strings.Join(problems, "\n\n"))
	}
	return nil
}

var stepLine = regexp.MustCompile(`(?m)^- \*\*(.+?)\.\*\* +\S`)

// upgradeSteps gives the titles of the steps that are not yet released.
func upgradeSteps(changelog string) (titles []string) {
	_, unreleased, _ := strings.Cut(changelog, "\n## Unreleased\n")
	unreleased, _, _ = strings.Cut(unreleased, "\n## ")
	for _, match := range stepLine.FindAllStringSubmatch(unreleased, -1) {
		titles = append(titles, match[1])
	}
	return titles
}

func without(lines, others []string) []string {
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return slices.Contains(others, line) })
}
