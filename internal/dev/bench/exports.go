package bench

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// writeExports writes what a studio moves in with: a quarter of both stores' reports for 40 apps, and 1,000 of Jira's issues.
func writeExports(folder string) error {
	const apps, days, issues = 40, 92, 1000
	sales := []string{"SKU\tTitle\tProduct Type Identifier\tUnits\tDeveloper Proceeds\tBegin Date\tEnd Date\tCurrency of Proceeds\tParent Identifier"}
	earnings := []string{"Description,Transaction Date,Transaction Type,Package ID,Merchant Currency,Amount (Merchant Currency)"}
	for row := range apps * days {
		app, date := row%apps, time.Now().AddDate(0, 0, -1-row/apps)
		sales = append(sales, fmt.Sprintf("MOVED%d\tMoved %[1]d\t1F\t%d\t.70\t%[3]s\t%[3]s\tUSD\t ", app, 1+row%90, date.Format("01/02/2006")))
		earnings = append(earnings, fmt.Sprintf("GPA.%d,%q,Charge,com.example.moved%d,EUR,4.99", row, date.Format("Jan 2, 2006"), app))
	}
	jira := []string{"Summary,Issue key,Status,Project name,Labels,Parent key,Comment"}
	for issue := range issues {
		jira = append(jira, fmt.Sprintf("Check screen %d,MV-%[1]d,To Do,Moved,moved,MV-%d,03/Mar/26 1:05 PM;61f;Seen on two phones.", issue+1, (issue+1)/10))
	}
	var err error
	for name, rows := range map[string][]string{"sales.txt": sales, "earnings.csv": earnings, "jira.csv": jira} {
		err = errors.Join(err, os.WriteFile(filepath.Join(folder, name), []byte(strings.Join(rows, "\n")), 0o600))
	}
	return err
}

// writeRates answers as the European Central Bank does. A client that has gone cannot be told of an error.
func writeRates(w io.Writer) {
	feed := []byte("<Envelope><Cube>")
	for back := range metricDays + 1 {
		feed = fmt.Appendf(feed, `<Cube time=%q><Cube currency="USD" rate="1.1"/><Cube currency="CHF" rate="0.9"/></Cube>`, day(-back))
	}
	_, _ = w.Write(append(feed, "</Cube></Envelope>"...))
}
