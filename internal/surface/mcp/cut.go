package mcp

import (
	"context"

	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/toolset"
	"github.com/project-apps/project-apps/internal/engine/wire"
)

// longestList is in characters. Clients cut the middle out of a longer result.
const longestList = 32_000

// characters counts as JavaScript clients do, for whom an emoji is two.
func characters(text string) (count int) {
	for _, r := range text {
		if count++; r > 0xFFFF {
			count++
		}
	}
	return count
}

func isTooLong(text []byte) bool {
	return len(text) >= longestList && characters(string(text)) >= longestList
}

// readWithinLimit runs a read whose answer is too long again with a smaller limit, so that the cursor and
// the counts are the operation's own and speak of the rows that are sent.
func (in *invocation) readWithinLimit(ctx context.Context) ([]byte, error) {
	const roomForCursor = 100
	text, err := in.read(ctx)
	if in.Op.Input.Field("limit") == nil {
		return text, err
	}
	saysWhatIsLeft := in.Op.Output.Field("next_cursor") != nil || in.Op.Output.Field("left_out") != nil
	for leftOut := 0; err == nil && isTooLong(text); {
		fit, all := toolset.RowsThatFit(text, longestList-roomForCursor, characters)
		if fit >= all || int64(fit) == wire.Value[int64](in.Args, "limit") {
			break
		}
		leftOut += all - fit
		in.Args = in.Args.With("limit", int64(fit))
		if text, err = in.read(ctx); err == nil && !saysWhatIsLeft {
			text, err = in.extend(text, wire.Member{Name: "left_out", Value: leftOut})
		}
	}
	return text, err
}

// cutBatch shortens the answer to a bulk write, which cannot run again. The records that it leaves out
// are still named by id, except on a dry run, whose new records have none.
func (in *invocation) cutBatch(batch *record.Batch, whole []byte, report wire.Members) ([]byte, error) {
	const roomForKey = 30
	ids := append(record.IDs(batch.Items), batch.LeftOutIDs...)
	encoded, err := encode(ids)
	if err != nil {
		return nil, err
	}
	fit, _ := toolset.RowsThatFit(whole, longestList-2*roomForKey-len(encoded), characters)
	shown := &record.Batch{Items: batch.Items[:fit], Count: batch.Count}
	if leftOut := int(batch.Count) - fit; leftOut > 0 {
		report = append(report, wire.Member{Name: "left_out", Value: leftOut})
		if ids[0] != 0 {
			shown.LeftOutIDs = ids[fit:]
		}
	}
	text, err := in.show(shown)
	if err != nil {
		return nil, err
	}
	return in.extend(text, report...)
}
