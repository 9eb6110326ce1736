package rest

import (
	"errors"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/wire"
)

// noVersion is a version that no record has. It stands for a tag that this server cannot have given out.
const noVersion = -1

// condition is an If-Match or If-None-Match header, as RFC 9110 defines them. It is the zero value when none was sent.
type condition struct {
	wildcard bool
	versions []int64
}

// listMember matches an entity tag, whose inside is the first group, or else anything up to the next comma.
var listMember = regexp.MustCompile(`(?:W/)?"([^"]*)"|[^,\s]+`)

// readCondition takes a weak tag as its version, even in If-Match: a proxy that compresses answers makes their
// tags weak, and the version in them is still exact.
func readCondition(header http.Header, name string) (c condition, err error) {
	if header[name] == nil {
		return c, nil
	}
	sent := strings.Join(header[name], ", ")
	if sent == "*" {
		return condition{wildcard: true}, nil
	}
	unreadable := fault.New(fault.InvalidArgument, name+" must be * or a list of ETags, got "+fault.Quote(sent)+".",
		`Send the record's version in quotes, such as "3".`)
	for _, match := range listMember.FindAllStringSubmatch(sent, -1) {
		tag := match[1]
		if isNumber(match[0]) {
			tag = match[0] // a version without its quotes
		} else if !strings.HasSuffix(match[0], `"`+tag+`"`) {
			return c, unreadable
		}
		version, _ := strconv.ParseInt(tag, 10, 64) // what is no number fails the next test
		if version < 1 || strconv.FormatInt(version, 10) != tag {
			version = noVersion
		}
		c.versions = append(c.versions, version)
	}
	if c.versions == nil {
		return c, unreadable
	}
	return c, nil
}

func (x *Exchange) runIfConditionsHold(call operation.Call) (*operation.Result, error) {
	if x.Op.Route.Method == http.MethodGet && x.Op.Route.Transport != "" {
		return x.api.engine.Run(x.R.Context(), call) // a download has a tag of its own, and checks it as it is sent
	}
	match, err := readCondition(x.R.Header, "If-Match")
	if err != nil {
		return nil, err
	}
	if x.Op.Route.Method == http.MethodGet {
		return x.readIf(call, match)
	}
	noneMatch, err := readCondition(x.R.Header, "If-None-Match")
	if err != nil {
		return nil, err
	}
	return x.writeIf(call, match, noneMatch)
}

// readIf never answers 304 to If-None-Match, because a record's computed fields change without a new version.
func (x *Exchange) readIf(call operation.Call, match condition) (*operation.Result, error) {
	result, err := x.api.engine.Run(x.R.Context(), call)
	if err != nil || match.versions == nil {
		return result, err
	}
	if stored, isRecord := result.Value.(record.Record); !isRecord || !slices.Contains(match.versions, stored.RecordMeta().Version) {
		return nil, conditionFailed()
	}
	return result, nil
}

// writeIf leaves the comparison to the engine, which makes it in the write's own transaction.
func (x *Exchange) writeIf(call operation.Call, match, noneMatch condition) (*operation.Result, error) {
	if x.Op.Input.Field(schema.ExpectedVersion) == nil {
		if err := x.refuseWithoutVersion(match, noneMatch); err != nil {
			return nil, err
		}
		return x.api.engine.Run(x.R.Context(), call)
	}
	call.Versions, call.NotVersions = match.versions, noneMatch.versions
	if call.Args.Has(schema.ExpectedVersion) && match.versions != nil {
		if !slices.Contains(match.versions, wire.Value[int64](call.Args, schema.ExpectedVersion)) {
			return nil, fault.Invalid(call.Args.Path(schema.ExpectedVersion), "The version is given twice, with different values.",
				"Send it once, in If-Match or as "+call.Args.Key(schema.ExpectedVersion)+".")
		}
		call.Versions = nil // the argument is the stricter of the two
	} else if match.versions != nil {
		call.Args = call.Args.With(schema.ExpectedVersion, match.versions[0]) // so that it counts as an idempotent request's content
	}
	if noneMatch.wildcard {
		call.Versions = []int64{noVersion} // a record that is missing is still a 404
	}
	result, err := x.api.engine.Run(x.R.Context(), call)
	switch {
	case !errors.Is(err, operation.ErrStale):
		return result, err
	case noneMatch.wildcard || noneMatch.versions != nil || slices.Contains(match.versions, noVersion):
		return nil, conditionFailed()
	case match.versions != nil:
		return nil, fault.From(err).WithStatus(http.StatusPreconditionFailed)
	}
	return nil, err
}

// refuseWithoutVersion is for a route that writes no one record that has an ETag.
func (x *Exchange) refuseWithoutVersion(match, noneMatch condition) error {
	if noneMatch.wildcard {
		return conditionFailed()
	} else if match.versions == nil {
		return nil
	}
	hint := "Send the request without it."
	if f := x.Op.Input.Field(schema.ExpectedVersions); f != nil {
		hint = "Send " + f.Camel + " in the body."
	}
	return fault.New(fault.InvalidArgument, "This route cannot honour If-Match.", hint)
}

func conditionFailed() error {
	return fault.New(fault.Conflict, "What is at this address does not meet the request's If-Match or If-None-Match.",
		"Read it again and send its ETag in If-Match, or leave the condition out.").WithStatus(http.StatusPreconditionFailed)
}
