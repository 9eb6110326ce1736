package measure

import "github.com/project-apps/project-apps/internal/engine/record"

// Day counts from 0001-01-01, the first date that a row can have.
type Day int32

var firstDate = record.Date("0001-01-01").Midnight()

// AllTime has every day that a row can have.
var AllTime = Period{0, DayOf("9999-12-31")}

// DayOf converts a date.
func DayOf(date record.Date) Day {
	const secondsPerDay = 24 * 60 * 60
	return Day((date.Midnight().Unix() - firstDate.Unix()) / secondsPerDay)
}

// Date converts back.
func (d Day) Date() record.Date { return record.DateOf(firstDate.AddDate(0, 0, int(d))) }

// Period includes both of its ends.
type Period struct{ From, To Day }

// DaysEnding is the period of some length that ends on a day.
func DaysEnding(last, length Day) Period { return Period{max(0, last-length+1), max(0, last)} }

// Length counts its days.
func (p Period) Length() Day { return p.To - p.From + 1 }

// Contains reports whether a day lies in it.
func (p Period) Contains(d Day) bool { return p.From <= d && d <= p.To }
