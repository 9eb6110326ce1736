package figures_test

import (
	"testing"

	"github.com/project-apps/project-apps/internal/studio/figures"
)

func TestSharpFalls(t *testing.T) {
	s := newStudio(t)
	for daysAgo := range 14 {
		week := daysAgo / 7
		s.report("naps", "manual", daysAgo, "installs", []int{70, 100}[week], "active_users", []int{71, 100}[week], "revenue", []int{1, 9}[week],
			"rating", []float64{4.2, 4.5}[week], "crash_free", []float64{99, 99.9}[week])
		// The report of one store is five days late, which is no fall.
		if s.report("ios", "app-store", daysAgo, "installs", 100); daysAgo >= 5 {
			s.report("android", "google-play", daysAgo, "installs", 900)
		}
	}
	s.want(ask(s, (*figures.Reader).Falls), "#.[ProductID,Measure,Current,Previous,ChangePercent]", `[[2,"installs",70,100,-30],[2,"rating",4.2,4.5,-6.7]]`)
}

func TestAnotherStreamHidesNoFall(t *testing.T) {
	for name, days := range map[string][2]int{"one row": {3, 3}, "launched": {0, 4}, "retired": {7, 13}} {
		t.Run(name, func(t *testing.T) {
			s := newStudio(t)
			for daysAgo := range 14 {
				s.report("ios", "app-store", daysAgo, "installs", []int{100, 1000}[daysAgo/7])
				s.report("ios", "analytics", daysAgo, "installs", 5000) // not counted, since a store has reported
				if days[0] <= daysAgo && daysAgo <= days[1] {
					s.report("android", "google-play", daysAgo, "installs", 2000)
				}
			}
			s.want(ask(s, (*figures.Reader).Falls), "#.[ProductID,Measure,Current,Previous,ChangePercent]", `[[1,"installs",100,1000,-90]]`)
		})
	}
}

func TestARateThatRunsOutIsNoFall(t *testing.T) {
	s := newStudio(t)
	s.rate(40, "USD", "JPY", 100)
	s.daily("ios", "app-store", 13, 0, "revenue", 5000, "currency", "JPY")
	s.daily("naps", "app-store", 13, 7, "revenue", 5000, "currency", "JPY")
	s.daily("naps", "app-store", 6, 0, "revenue", 1000, "currency", "JPY")
	s.want(ask(s, (*figures.Reader).Falls), "#.[ProductID,Current,Previous]", "[[2,10,50]]")
}

func TestSustainedDeclines(t *testing.T) {
	s := newStudio(t)
	for i := range 4 {
		from := 112 - 28*i
		s.daily("ios", "app-store", from, from-27, "revenue", 400-80*i, "installs", 9-2*i, "active_users", []int{1000, 900, 811, 700}[i])
		s.every(7, "naps", "app-store", from, from-27, "revenue", 4000-800*i)
	}
	s.want(ask(s, (*figures.Reader).Declines), "#.[ProductID,Measure,ChangePercents,ChangePercent]", `[[1,"revenue",[-20,-25,-33.3],-60]]`)
}

func TestSilentApps(t *testing.T) {
	s := newStudio(t)
	s.daily("ios", "app-store", 40, 10, "installs", 5)
	s.daily("android", "google-play", 60, 29, "revenue", 5)
	s.every(2, "web", "app-store", 90, 20, "installs", 5)
	s.daily("loose", "app-store", 40, 20, "installs", 5)
	s.report("loose", "analytics", 9, "crashes", 5)
	s.want(ask(s, (*figures.Reader).SilentApps), "@this", `[{"AppID":1,"ProductID":1,"SourceID":1,"Last":"2026-02-19","Days":10}]`)
	s.do("update_app", "mobile_app_slug", "ios", "implementation_status", "retired")
	s.report("naps", "google-play", 1, "revenue", 5) // the next month's report, without android
	s.want(ask(s, (*figures.Reader).SilentApps), "#.AppID", "[2]")
}

func TestMonthlyRevenueExcusesNoOtherMeasure(t *testing.T) {
	s := newStudio(t)
	s.daily("android", "google-play", 60, 12, "revenue", 5, "installs", 5)
	s.want(ask(s, (*figures.Reader).SilentApps), "#.[AppID,Days]", "[[2,12]]")
}
