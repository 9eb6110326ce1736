package toolset

import "github.com/tidwall/gjson"

// RowsThatFit says how many of a long answer's items to keep, so that its size stays under room: always one,
// and never all of several.
func RowsThatFit(answer []byte, room int, size func(string) int) (fit, all int) {
	items := gjson.GetBytes(answer, "items")
	rows := items.Array()
	room -= size(string(answer)) - size(items.Raw)
	for _, row := range rows {
		if room -= size(row.Raw) + len(","); room <= 0 {
			break
		}
		fit++
	}
	return max(1, min(fit, len(rows)-1)), len(rows)
}
