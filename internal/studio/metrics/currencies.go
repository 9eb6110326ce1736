package metrics

import (
	"slices"
)

// sending is what a sender says of one day in one currency.
type sending struct {
	// currency is "" if the sender named none and gave no money.
	currency string
	// sent has the measures that it gives or empties.
	sent   measureSet
	values values
	// sole has those of them that no other row of the day may keep: all but the money whose currency was named.
	sole measureSet
}

// newSending takes the currency that the sender named, or "", and the workspace's own.
func newSending(sent measureSet, v values, named, own string) sending {
	switch {
	case named != "":
		return sending{named, sent, v, sent &^ moneyMeasures}
	case v.has&moneyMeasures != 0:
		return sending{own, sent, v, sent}
	}
	return sending{"", sent, v, sent}
}

// dayRows are the rows that a stream has on one day, ordered by currency.
type dayRows []state

func (rows dayRows) in(currency string) *state {
	if at := slices.IndexFunc(rows, func(row state) bool { return row.currency == currency }); at >= 0 {
		return &rows[at]
	}
	return nil
}

// home is the currency of the row that takes a sending. One without a currency goes where its measures already are,
// and one that only empties them goes to a row that will remain.
func (rows dayRows) home(s sending, own string) string {
	if s.currency != "" {
		return s.currency
	}
	at := slices.IndexFunc(rows, func(row state) bool { return row.values.has&s.sent != 0 && row.values.with(s.values, s.sent).has != 0 })
	if at < 0 && s.values.has == 0 {
		at = slices.IndexFunc(rows, func(row state) bool { return row.values.has&^s.sent != 0 })
	}
	if at < 0 {
		return own
	}
	return rows[at].currency
}

// alsoHave gives those of another row's measures that these rows have too, although only money may be in several.
func (rows dayRows) alsoHave(measures measureSet) (twice measureSet) {
	for _, row := range rows {
		twice |= row.values.has & measures &^ moneyMeasures
	}
	return twice
}
