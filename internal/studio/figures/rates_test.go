package figures_test

import (
	"errors"
	"testing"

	"github.com/project-apps/project-apps/internal/engine/operation"

	"github.com/project-apps/project-apps/internal/studio/figures"
)

func TestWhichRateConverts(t *testing.T) {
	s := newStudio(t)
	s.report("ios", "direct", 1, "revenue", 100, "currency", "EUR")
	worth := func(want string) {
		t.Helper()
		s.want(s.summary(), "total.revenue.current", want)
	}
	s.rate(37, "EUR", "USD", 9)
	s.rate(0, "EUR", "USD", 9)
	worth("")
	s.rate(30, "EUR", "GBP", 2)
	s.rate(2, "GBP", "USD", 2)
	worth(`"400"`)
	s.rate(20, "JPY", "EUR", 0.01)
	s.rate(20, "USD", "JPY", 30)
	worth(`"333.33"`) // the cross whose older rate is newer
	s.rate(36, "EUR", "USD", 1.5)
	worth(`"150"`) // the pair's own rate, 35 days old
	s.rate(10, "USD", "EUR", 0.5)
	worth(`"200"`)
	latest := s.rate(10, "EUR", "USD", 1.25).ChangeID
	worth(`"125"`)
	s.do("revert_changes", "change_ids", []any{latest})
	worth(`"200"`)
	s.do("update_exchange_rate", "exchange_rate_id", 8, "date", ago(100))
	worth(`"150"`)
	s.write(func(tx *operation.Tx) error {
		_, err := tx.SQL().Exec("DELETE FROM exchange_rate_rollups")
		return errors.Join(err, tx.SQL().SetSetting("exchange_rate_rollups", "other"), s.engine.RestoreDerived(tx.Ctx, tx.SQL()))
	})
	worth(`"150"`)
}

func TestMoneyWithoutARateIsLeftOutNamedAndSized(t *testing.T) {
	s := newStudio(t)
	s.daily("ios", "app-store", 56, 1, "revenue", 100)
	s.daily("ios", "app-store", 4, 3, "revenue", 500, "currency", "RUB")
	s.report("ios", "app-store", 3, "revenue", 0, "currency", "CHF")
	const named = `[["app-store","ios","RUB","2026-02-25","2026-02-26"]]`
	s.want(s.summary(), "total.revenue"+numbers, `["2800","2800"]`, "total.revenue"+gaps, named)
	s.want(ask(s, (*figures.Reader).MissingRates), "@this", `[{"Currency":"RUB","SourceID":1,"From":"2026-02-25","To":"2026-02-26","Days":2}]`)
	s.rate(400, "USD", "RUB", 100)
	s.want(s.summary(), "total.revenue"+numbers, `["2800","2800",0]`, "total.revenue"+gaps, named)
	s.rate(300, "USD", "RUB", 5)
	s.want(s.summary(), "total.revenue"+numbers, `["2800","2800"]`)
	s.rate(4, "USD", "RUB", 50)
	s.want(s.summary(), "total.revenue"+numbers, `["2820","2800",0.7]`, "total.revenue.gaps", "")
	s.want(ask(s, (*figures.Reader).MissingRates), "@this", "null")
}

func TestANewWorkspaceCurrencyConverts(t *testing.T) {
	s := newStudio(t)
	s.report("ios", "direct", 1, "revenue", 20571)
	s.origin.Caller.Workspace.Currency, s.origin.Caller.Reload = "JPY", nil
	s.want(s.summary(), "currency", `"JPY"`, "total.revenue.current", "", "total.revenue.gaps.#.currency", `["USD"]`)
	s.rate(1, "USD", "JPY", 150)
	s.want(s.summary(), "total.revenue.current", `"3085650"`)
}
