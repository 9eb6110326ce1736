package apitools

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/project-apps/project-apps/internal/engine/record"
)

const (
	ellipsis = `…"`
	// Writes refuse a field that they do not know, so what holds one of these cannot be stored as if it were whole.
	cutMember = `"` + record.CutMark + `":true`
	cutItem   = "{" + cutMember + "}"
)

// smallestRoom holds any number, and the shortest form of anything else.
const smallestRoom = 32

// shrink cuts compact JSON down to room bytes and keeps it valid. A list loses its last items, a text its end,
// and an object shares the room among its members, so that short ones, such as ids and cursors, stay whole.
// An object that loses anything gets the cut mark, and so does the end of a list that loses items.
func shrink(value gjson.Result, room int) string {
	switch {
	case len(value.Raw) <= room:
		return value.Raw
	case value.IsArray():
		return shrinkList(value.Array(), room)
	case value.IsObject():
		return shrinkObject(value, room)
	case value.Type == gjson.String:
		return shrinkText(value.Raw, room)
	}
	return "null"
}

func shrinkList(items []gjson.Result, room int) string {
	var kept []string
	left := room - len("[]")
	if len(items) > 1 {
		left -= len(cutItem) + len(",")
	}
	for _, item := range items {
		if len(item.Raw) > left {
			break
		}
		kept, left = append(kept, item.Raw), left-len(item.Raw)-len(",")
	}
	if len(kept) == 0 && left >= smallestRoom {
		kept = []string{shrink(items[0], left)}
	}
	if len(kept) < len(items) {
		kept = append(kept, cutItem)
	}
	return "[" + strings.Join(kept, ",") + "]"
}

func shrinkObject(object gjson.Result, room int) string {
	type member struct {
		key, text string
		value     gjson.Result
	}
	var members []*member
	left, promised := room-len(cutItem), 0
	object.ForEach(func(key, value gjson.Result) bool {
		keySize, least := len(key.Raw)+len(":,"), min(len(value.Raw), smallestRoom)
		if keySize+least > left-promised {
			return false
		}
		members, left, promised = append(members, &member{key: key.Raw, value: value}), left-keySize, promised+least
		return true
	})
	bySize := slices.SortedStableFunc(slices.Values(members), func(a, b *member) int { return cmp.Compare(len(a.value.Raw), len(b.value.Raw)) })
	for i, m := range bySize {
		m.text = shrink(m.value, left/(len(bySize)-i))
		left -= len(m.text)
	}
	texts := []string{cutMember}
	for _, m := range members {
		texts = append(texts, m.key+":"+m.text)
	}
	return "{" + strings.Join(texts, ",") + "}"
}

// shrinkText cuts a quoted string between characters, never inside an escape.
func shrinkText(quoted string, room int) string {
	end := 1
	for {
		_, size := utf8.DecodeRuneInString(quoted[end:])
		if strings.HasPrefix(quoted[end:], `\u`) {
			size = len(`\u0000`)
		} else if quoted[end] == '\\' {
			size = len(`\n`)
		}
		if end+size+len(ellipsis) > room {
			return quoted[:end] + ellipsis
		}
		end += size
	}
}
