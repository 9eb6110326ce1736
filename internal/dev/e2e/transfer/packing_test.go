package transfer_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"
)

func noError(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func asGzip(t testing.TB, content string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err := io.WriteString(w, content)
	noError(t, err)
	noError(t, w.Close())
	return packed.String()
}

func asZip(t testing.TB, namesAndContents ...string) string {
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	for pair := range slices.Chunk(namesAndContents, 2) {
		entry, err := w.Create(pair[0])
		noError(t, err)
		_, err = io.WriteString(entry, pair[1])
		noError(t, err)
	}
	noError(t, w.Close())
	return packed.String()
}

type tab struct {
	name string
	rows [][]any
	// formats has number formats by cell.
	formats map[string]string
}

// asWorkbook has another library write the file, so that the reader is not checked against its own idea of one.
func asWorkbook(t testing.TB, change func(*excelize.File) error, tabs ...tab) string {
	book := excelize.NewFile()
	noError(t, book.SetSheetName("Sheet1", tabs[0].name))
	for _, sheet := range tabs {
		_, err := book.NewSheet(sheet.name)
		noError(t, err)
		for i, row := range sheet.rows {
			start, _ := excelize.CoordinatesToCellName(1, i+1)
			noError(t, book.SetSheetRow(sheet.name, start, &row))
		}
		for cell, format := range sheet.formats {
			style, err := book.NewStyle(&excelize.Style{CustomNumFmt: &format})
			noError(t, err)
			noError(t, book.SetCellStyle(sheet.name, cell, cell, style))
		}
	}
	if change != nil {
		noError(t, change(book))
	}
	saved, err := book.WriteToBuffer()
	noError(t, err)
	return saved.String()
}

func TestFilesImportAsTheyWereDownloaded(t *testing.T) {
	s := stocked(t)
	s.load("tasks", asGzip(t, "title\nA\n"), "Created: 1,")
	s.load("tasks", asZip(t, "in/b.csv", "title\nB\n", "in/c.csv.gz", asGzip(t, "title\nC\n"), "__MACOSX/in/._b.csv", "\x00", "in/.DS_Store", "\x00",
		"in/", "", "more.zip", asZip(t, "d.xlsx", asWorkbook(t, nil, tab{name: "Sheet1", rows: [][]any{{"Title"}, {"D"}}}))), "Rows: 3. Created: 3,")
	s.get("/tasks?sort=created_at").Want("items.#.title", []string{"A", "B", "C", "D"})

	s.refuse("tasks", asZip(t, "good.csv", "title\nE\n", "wrong.csv", "title,priority\nF,soon\n"), `"wrong.csv": Row 2, column "priority"`)
	whole := asGzip(t, "title\n"+strings.Repeat("G\n", 1000))
	s.refuse("tasks", whole[:len(whole)-6], "damaged or cut short")
	s.refuse("tasks", asZip(t, "a.csv", "title\nH\n")[:60], "damaged or cut short")
	s.refuse("tasks", asZip(t), "holds no file")
	s.refuse("tasks", "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "old Excel workbook")
	for _, format := range []tar.Format{tar.FormatPAX, tar.FormatGNU} {
		var archive strings.Builder
		if err := tar.NewWriter(&archive).WriteHeader(&tar.Header{Name: "tasks.csv", Format: format}); err != nil {
			t.Fatal(err)
		}
		s.refuse("tasks", archive.String(), "tar archive")
		s.refuse("tasks", asGzip(t, archive.String()), "tar archive")
	}
	s.refuse("tasks", asZip(t, "META-INF/manifest.xml", "<a/>"), "Save it as .xlsx")
	s.refuse("tasks", asGzip(t, asGzip(t, asGzip(t, asGzip(t, asGzip(t, "title\nI\n"))))), "limit of 3 levels")
}

func TestSeveralFilesAreOneChange(t *testing.T) {
	s := stocked(t)
	var paths []string
	for name, content := range map[string]string{"a.csv": "title\nA\n", "b.csv.gz": asGzip(t, "title,Remarks\nB,x\n")} {
		paths = append(paths, filepath.Join(t.TempDir(), name))
		noError(t, os.WriteFile(paths[len(paths)-1], []byte(content), 0o600))
	}
	s.refuseWith(paths, "tasks", "title,due_at\nC,soon\n", `"soon" is not a date`)
	s.load("tasks", "title\nC\n", "Rows: 3. Created: 3, updated: 0, unchanged: 0.\nColumns not stored: Remarks.", paths...)
	s.revert(s.lastChange()).OK()
	s.get("/tasks").Want("items.#", 0)
}

func TestAnArchivePastTheLimitIsRefused(t *testing.T) {
	s := stocked(t)
	s.refuse("tasks", strings.Repeat(asGzip(t, strings.Repeat("a", 1<<20)), 10_000), "unpacks to more than the limit of 256 MiB")
	s.refuse("tasks", strings.Repeat(asGzip(t, strings.Repeat("title\n", 1<<20)), 9), "over the limit of 50 MiB")

	for _, name := range []string{"tasks.csv", "xl/workbook.xml"} {
		var claims bytes.Buffer
		w := zip.NewWriter(&claims)
		_, err := w.CreateRaw(&zip.FileHeader{Name: name, Method: zip.Deflate, UncompressedSize64: 1 << 30})
		noError(t, err)
		noError(t, w.Close())
		s.refuse("tasks", claims.String(), "unpacks to more than the limit of 256 MiB")
	}
	s.refuse("tasks", asZip(t, slices.Repeat([]string{".a", ""}, 5001)...), "limit of 5000 files")
	s.refuse("tasks", bareWorkbook(t, `<row><c t="inlineStr"><is><t>`+strings.Repeat("a", 2<<20)+`</t></is></c></row></sheetData></worksheet>`), "limit of 1 MiB")
	s.refuse("tasks", bareWorkbook(t, `<row><c t="str"><v>title</v></c></row><row><c t="str"><v>A</v></c></row>`), "damaged or cut short")
}

// bareWorkbook has one sheet, which goes on with this XML from its first row.
func bareWorkbook(t testing.TB, rest string) string {
	return asZip(t, "xl/workbook.xml", `<workbook><sheets><sheet name="A" r:id="1"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels", `<Relationships><Relationship Id="1" Type="x/worksheet" Target="a.xml"/></Relationships>`,
		"xl/a.xml", `<worksheet><sheetData>`+rest)
}

func TestAWorkbookGivesWhatItsCellsMeanAndNotWhatTheyShow(t *testing.T) {
	s := stocked(t)
	figures := tab{name: "January", rows: [][]any{
		{"Daily figures"}, {},
		{"Date", "App", "Source", "Installs", "Revenue", "Crash free", "Currency"},
		{46027, "Squats iOS", "analytics", 1200, 1.234, 0.9951, "USD"},
		{time.Date(2026, 1, 6, 0, 0, 0, 0, time.UTC), nil, "analytics", 7, 0.1 + 0.2},
		{"Total"},
	}, formats: map[string]string{"A4": "dd/mm/yy", "D4": "#,##0", "E4": "0.0", "F4": "0%", "E5": `#,##0.00\ [$€-407]`}}
	s.load("metrics", asWorkbook(t, func(book *excelize.File) error {
		noError(t, book.MergeCell("January", "B4", "B5"))
		return book.SetCellFormula("January", "D6", "SUM(D4:D5)")
	}, figures, tab{name: "Read me", rows: [][]any{{"Fill in a row a day."}}}), `Skipped as a total: row 6 "Total". Sheets that were not read: "Read me".`)
	s.wantExport("metrics", "mobile_app_slug,source_slug,date,installs,revenue,crash_free,currency\n"+
		"squats-ios,analytics,2026-01-05,1200,1.234,99.51,USD\nsquats-ios,analytics,2026-01-06,7,0.3,,EUR\n")

	tasks := tab{name: "Plan", rows: [][]any{{"Title", "Due at", "Description"}, {"A", 44565, "Two,\nlines"}}, formats: map[string]string{"B2": "d mmm"}}
	s.load("tasks", asWorkbook(t, func(book *excelize.File) error {
		return book.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: new(true)})
	}, tasks), "Created: 1,")
	s.get("/tasks/1").Want("dueAt", "2026-01-05").Want("description", "Two,\nlines")
	s.refuse("tasks", bareWorkbook(t, `<row><c t="str"><v>title</v></c></row><row r="3"><c><f>B1</f><v/></c></row></sheetData></worksheet>`),
		`"A": Row 3, column "title": The cell's formula was saved without its result`)

	other := tab{name: "Later", rows: [][]any{{"Title", "Owner"}, {"B", "Growth"}}}
	s.refuse("tasks", asWorkbook(t, nil, tasks, other), "several sheets", `--sheet: "Plan", "Later"`)
	s.load("tasks", asWorkbook(t, nil, tasks, other), "Created: 1,", "--sheet", "later")
	other.name = "Tasks"
	s.load("tasks", asWorkbook(t, nil, tasks, other), `not read: "Plan"`)
}
