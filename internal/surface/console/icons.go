package console

import "cmp"

// icons are SVG paths on a grid of 16, drawn as strokes.
var icons = map[string]string{
	"dashboard":     "M2.5 2.5h4v6h-4zM9.5 2.5h4v3h-4zM2.5 11.5h4v2h-4zM9.5 8.5h4v5h-4z",
	"attention":     "M8 2l6.5 11.5h-13zM8 6.5v3M8 11.5h0",
	"activity":      "M14 8A6 6 0 1 1 2 8a6 6 0 0 1 12 0M8 4.5V8l2.5 1.5",
	"settings":      "M2 4.5h7M12 4.5h2M2 11.5h2M7 11.5h7M9 3h3v3H9zM4 10h3v3H4z",
	"docs":          "M8 4C6.5 3 4.5 2.8 2 3v9.5c2.5-.2 4.5 0 6 1 1.5-1 3.5-1.2 6-1V3c-2.5-.2-4.5 0-6 1v9.5",
	"direction":     "M14 8A6 6 0 1 1 2 8a6 6 0 0 1 12 0M10.5 5.5L9 9l-3.5 1.5L7 7z",
	"product":       "M8 1.8l5.5 3v6.4l-5.5 3-5.5-3V4.8zM2.5 4.8L8 8l5.5-3.2M8 8v6",
	"app":           "M5.5 1.5h5l1.3 1.3v10.4l-1.3 1.3h-5l-1.3-1.3V2.8zM7 12h2",
	"decision":      "M8 14V9L3.5 3M8 9l4.5-6M3 6V2.5h3.3M13 6V2.5H9.7",
	"canon_rule":    "M4 2h8v12l-4-3-4 3z",
	"task":          "M2.5 2.5h11v11h-11zM5.5 8l2 2 3-4",
	"sprint":        "M3.5 14V2.5h9l-2 3 2 3h-9",
	"page":          "M3 2h10v12H3zM5.5 5h5M5.5 8h5M5.5 11h3",
	"form":          "M2 3h3v3H2zM2 10h3v3H2zM8 4.5h6M8 11.5h6",
	"file":          "M3.5 2H9l3.5 3.5V14h-9zM9 2v3.5h3.5",
	"folder":        "M2 3.5h4l1.5 2H14v7.5H2z",
	"metric":        "M3 13.5V9M8 13.5v-11M13 13.5V6",
	"source":        "M8 2v7.5M5 6.5l3 3 3-3M2.5 10v3.5h11V10",
	"tag":           "M2.5 2.5H8l6 6L8.5 14l-6-6zM5.5 5.5h0",
	"comment":       "M2 3h12v8H7l-3 3v-3H2z",
	"form_response": "M2 3.5h12v9H2zM2 4l6 5 6-5",
	"search":        "M11.5 7a4.5 4.5 0 1 1-9 0 4.5 4.5 0 0 1 9 0M10.3 10.3L14 14",
	"menu":          "M2 4h12M2 8h12M2 12h12",
	"add":           "M8 3v10M3 8h10",
	"edit":          "M10.5 2.5l3 3-8 8h-3v-3z",
	"delete":        "M2.5 4.5h11M6 4.5v-2h4v2M4 4.5l.7 9h6.6l.7-9",
	"up":            "M8 13V3M4 7l4-4 4 4",
	"down":          "M8 3v10M4 9l4 4 4-4",
	"undo":          "M5.5 3l-3 3 3 3M2.5 6H10a3.5 3.5 0 0 1 0 7H7",
	"outside":       "M9 2.5h4.5V7M13.5 2.5l-6 6M6 3.5H2.5v10h10V10",
}

func icon(name string) string { return cmp.Or(icons[name], "M3 3h10v10H3z") }
